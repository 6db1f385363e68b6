import { CloseButton, Group, NativeSelect, Select, Stack, Text } from "@mantine/core";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "@/api/client";
import type { User } from "@/api/session";
import type { Page, Schemas } from "@/api/types";
import { t } from "@/i18n";
import type { Shared } from "./ShareButton";
import { ErrorAlert, Loading } from "./states";

type Sharing = Schemas["Sharing"];
type Grant = Schemas["Grant"];

const EVERYONE = "everyone";

function explanation(kind: string): string {
  if (kind !== "workflow") return t("Every change is saved at once.", "변경 내용은 바로 저장됩니다.");
  return t(
    "Those who can use it run the published version, with its publisher's connections and data. Those who can edit it also see its draft and all its runs.",
    "사용 권한이 있으면 게시자의 연결과 데이터로 게시된 버전을 실행합니다. 편집 권한이 있으면 초안과 모든 실행 기록도 볼 수 있습니다.",
  );
}

export default function ShareForm({ kind, id }: Shared) {
  const path = `/shares/${kind}/${id}`;
  const cache = useQueryClient();
  const { data: sharing, error } = useQuery({ queryKey: [path], queryFn: () => api.get<Sharing>(path) });
  const users = useQuery({
    queryKey: ["/users"],
    queryFn: () => api.get<Page<User>>("/users"),
    enabled: sharing?.can_manage === true,
  });
  const save = useMutation({
    mutationFn: (shares: Grant[]) => api.put<Sharing>(path, { shares }),
    onSuccess: (saved) => cache.setQueryData([path], saved),
  });
  if (!sharing) return error ? <ErrorAlert error={error} /> : <Loading />;

  const grants = sharing.shares.map(({ user, level }): Grant => ({ user: user?.id ?? null, level }));
  const taken = new Set([sharing.owner.id, ...grants.map((grant) => grant.user)].map((id) => String(id ?? EVERYONE)));
  const everyone = t("Everyone who can sign in", "로그인할 수 있는 모든 사람");
  const candidates = [
    { value: EVERYONE, label: everyone },
    ...(users.data?.items ?? []).map((user) => ({ value: String(user.id), label: user.username })),
  ].filter(({ value }) => !taken.has(value));
  const locked = !sharing.can_manage || save.isPending;

  return (
    <Stack gap="sm">
      {sharing.can_manage && (
        <Select
          key={grants.length}
          label={t("Add people", "사용자 추가")}
          placeholder={t("A name, or everyone", "이름 또는 모든 사람")}
          searchable
          data={candidates}
          value={null}
          readOnly={save.isPending}
          nothingFoundMessage={t("Nobody else", "더 없습니다")}
          onChange={(value) =>
            save.mutate([...grants, { user: value === EVERYONE ? null : Number(value), level: "use" }])
          }
        />
      )}
      <Group justify="space-between">
        <Text size="sm">{sharing.owner.username}</Text>
        <Text size="sm" c="dimmed">
          {t("Owner", "소유자")}
        </Text>
      </Group>
      {sharing.shares.map(({ user, level }, index) => {
        const name = user?.username ?? everyone;
        return (
          <Group key={user?.id ?? EVERYONE} gap="xs" wrap="nowrap">
            <Text size="sm" flex={1} truncate>
              {name}
            </Text>
            <NativeSelect
              size="xs"
              aria-label={t(`Access of ${name}`, `${name}의 권한`)}
              disabled={locked}
              value={level}
              data={[
                { value: "use", label: t("Can use", "사용 가능") },
                {
                  value: "edit",
                  label: t("Can edit", "편집 가능"),
                  disabled: user?.role === "runner" || kind === "mcp_server",
                },
              ]}
              onChange={({ currentTarget }) =>
                save.mutate(grants.with(index, { ...grants[index], level: currentTarget.value as Grant["level"] }))
              }
            />
            <CloseButton
              aria-label={t(`Stop sharing with ${name}`, `${name} 공유 해제`)}
              disabled={locked}
              onClick={() => save.mutate(grants.toSpliced(index, 1))}
            />
          </Group>
        );
      })}
      <Text size="xs" c="dimmed">
        {!sharing.can_manage
          ? t("Only the owner or an admin can change this.", "소유자나 관리자만 바꿀 수 있습니다.")
          : grants.length
            ? explanation(kind)
            : t("Private: only the owner and admins can see it.", "비공개: 소유자와 관리자만 볼 수 있습니다.")}
      </Text>
    </Stack>
  );
}
