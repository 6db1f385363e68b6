import { Badge, Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api, ApiError } from "@/api/client";
import { useUser } from "@/api/session";
import { t, tx } from "@/i18n";
import { confirm } from "@/ui/confirm";
import { NamedIcon } from "@/ui/NamedIcon";
import { ShareButton } from "@/ui/ShareButton";
import { CONNECTIONS, useKinds, type Connection, type TestResult } from "./connections";
import { TestOutcome } from "./TestOutcome";

export function ConnectionCard({ connection, onEdit }: { connection: Connection; onEdit(): void }) {
  const { id, name, owner, rate_limit: limit } = connection;
  const kind = useKinds().data?.find((kind) => kind.kind === connection.kind);
  const cache = useQueryClient();
  const test = useMutation({ mutationFn: () => api.post<TestResult>(`${CONNECTIONS}/${id}/test`) });
  const remove = useMutation({
    async mutationFn() {
      const title = t(`Delete “${name}”?`, `“${name}” 연결을 삭제할까요?`);
      const message = t("Its credentials cannot be restored.", "저장된 인증 정보는 되살릴 수 없습니다.");
      if (!(await confirm({ title, message, action: t("Delete", "삭제") }))) return;
      try {
        await api.delete(`${CONNECTIONS}/${id}`);
      } catch (error) {
        if (!(error instanceof ApiError && error.problem.code === "connection.in_use")) throw error;
        const anyway = { title: t("It is in use", "사용 중인 연결입니다"), action: t("Delete anyway", "그래도 삭제") };
        if (await confirm({ ...anyway, message: error.message })) await api.delete(`${CONNECTIONS}/${id}?force=true`);
      }
    },
    onSuccess: () => cache.invalidateQueries({ queryKey: [CONNECTIONS] }),
  });
  const facts = [
    connection.endpoint,
    limit && t(`at most ${limit} calls a minute`, `분당 최대 ${limit}회`),
    owner !== useUser().username && t(`owned by ${owner}`, `소유자 ${owner}`),
  ];

  return (
    <Paper component="section" aria-label={name} withBorder p="md">
      <Stack gap="xs">
        <Group gap="sm">
          <NamedIcon name={kind?.icon ?? ""} size={22} />
          <div style={{ flex: 1, minWidth: 200 }}>
            <Group gap="xs">
              <Title order={2} size="md">
                {name}
              </Title>
              <Badge color="gray">{kind ? tx(kind.title) : connection.kind}</Badge>
            </Group>
            <Text size="xs" c="dimmed">
              {facts.filter(Boolean).join(" · ")}
            </Text>
          </div>
          <Group gap="xs">
            <Button variant="default" loading={test.isPending} onClick={() => test.mutate()}>
              {t("Test", "테스트")}
            </Button>
            {connection.can_edit && (
              <Button variant="default" onClick={onEdit}>
                {t("Edit", "수정")}
              </Button>
            )}
            {connection.can_manage && (
              <>
                <ShareButton kind="connection" id={id} name={name} />
                <Button variant="default" onClick={() => remove.mutate()}>
                  {t("Delete", "삭제")}
                </Button>
              </>
            )}
          </Group>
        </Group>
        <TestOutcome result={test.data} />
      </Stack>
    </Paper>
  );
}
