import { Badge, Button, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/api/client";
import { t } from "@/i18n";
import { confirm } from "@/ui/confirm";
import { Disclosure } from "@/ui/Disclosure";
import { notify } from "@/ui/notify";
import { ShareButton } from "@/ui/ShareButton";
import { kindLabels, SERVERS, type Server } from "./servers";
import { ToolChoice } from "./ToolChoice";

export function ServerCard({ server, onEdit }: { server: Server; onEdit(): void }) {
  const { id, name, settings, tools } = server;
  const cache = useQueryClient();
  const onSuccess = () => cache.invalidateQueries({ queryKey: [SERVERS] });
  const restart = useMutation({
    async mutationFn() {
      await api.post(`${SERVERS}/${id}/restart`);
      notify(t(`${name} answers, and its list of tools is up to date.`, `${name} 연결과 도구 목록을 확인했습니다.`));
    },
    onSuccess,
  });
  const remove = useMutation({
    async mutationFn() {
      const sure = await confirm({
        title: t(`Remove “${name}”?`, `“${name}” 서버를 삭제할까요?`),
        message: t("Workflows that call its tools will fail.", "이 서버의 도구를 호출하는 워크플로는 실패합니다."),
        action: t("Remove", "삭제"),
      });
      if (sure) await api.delete(`${SERVERS}/${id}`);
    },
    onSuccess,
  });
  const offered = settings?.offered_tools.length;
  const count = settings
    ? t(`${tools.length} of ${offered} tools allowed`, `도구 ${offered}개 중 ${tools.length}개 허용`)
    : t(`Tools: ${tools.length}`, `도구 ${tools.length}개`);

  return (
    <Paper component="section" aria-label={name} withBorder p="md">
      <Stack gap="xs">
        <Group gap="xs">
          <Title order={2}>{name}</Title>
          <Badge color="gray">{kindLabels()[server.kind]}</Badge>
          {settings && (
            <Group gap="xs" ml="auto">
              <ShareButton kind="mcp_server" id={id} name={name} />
              <Button variant="default" loading={restart.isPending} onClick={() => restart.mutate()}>
                {t("Restart", "다시 시작")}
              </Button>
              <Button variant="default" onClick={onEdit}>
                {t("Settings", "설정")}
              </Button>
              <Button variant="default" onClick={() => remove.mutate()}>
                {t("Remove", "삭제")}
              </Button>
            </Group>
          )}
        </Group>
        {settings && (
          <Text size="xs" c="dimmed" ff="monospace" truncate>
            {settings.target}
          </Text>
        )}
        <Disclosure title={count} reveal={!tools.length}>
          <ToolChoice key={settings?.allowed_tools.join()} server={server} />
        </Disclosure>
      </Stack>
    </Paper>
  );
}
