import { ActionIcon, Badge, Group, Menu, NativeSelect, Table } from "@mantine/core";
import { IconDots } from "@tabler/icons-react";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/api/client";
import { useUser } from "@/api/session";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatAgo } from "@/i18n/format";
import { confirm } from "@/ui/confirm";
import { roleChoices, roleLabel } from "./forms";
import { showOnce } from "./ShownOnce";

export function MemberRow({ member }: { member: Schemas["Member"] }) {
  const { id, username: name } = member;
  const isMe = useUser().id === id;
  const cache = useQueryClient();
  const { mutate: act } = useMutation({
    mutationFn: (action: () => Promise<unknown>) => action(),
    onSuccess: () => cache.invalidateQueries(),
  });
  const change = (changes: object) => api.patch(`/team/${id}`, changes);

  async function makeResetLink() {
    const { url } = await api.post<Schemas["OneTimeLink"]>(`/team/${id}/reset`);
    showOnce(
      t("Password link", "비밀번호 링크"),
      new URL(url, location.origin).href,
      t(
        `Send this to ${name}. It works once, within a day.`,
        `${name}님에게 보내세요. 하루 동안 한 번 쓸 수 있습니다.`,
      ),
    );
  }

  async function revokeTokens() {
    const sure = await confirm({
      title: t(`Revoke all tokens of ${name}?`, `${name}님의 토큰을 모두 폐기할까요?`),
      message: t("Programs that use them stop working at once.", "이 토큰을 쓰는 프로그램은 바로 멈춥니다."),
      action: t("Revoke", "폐기"),
    });
    if (sure) await api.delete(`/team/${id}/tokens`);
  }

  async function deactivate() {
    const sure = await confirm({
      title: t(`Deactivate ${name}?`, `${name}님을 비활성화할까요?`),
      message: t(
        "Their logins and tokens stop working. Workflows that they published lose their connections and data until someone else publishes them. Nothing is deleted.",
        "로그인과 토큰이 중지됩니다. 이 사용자가 게시한 워크플로는 다른 사람이 다시 게시할 때까지 연결과 데이터를 쓸 수 없습니다. 삭제되는 것은 없습니다.",
      ),
      action: t("Deactivate", "비활성화"),
    });
    if (sure) await change({ is_active: false });
  }

  return (
    <Table.Tr>
      <Table.Td>
        <Group gap="xs">
          {name}
          {isMe && <Badge>{t("You", "나")}</Badge>}
          {!member.is_active && <Badge color="gray">{t("Deactivated", "비활성")}</Badge>}
          {!member.has_password && <Badge color="gray">{t("No password yet", "비밀번호 없음")}</Badge>}
        </Group>
      </Table.Td>
      <Table.Td>
        {isMe ? (
          roleLabel(member.role)
        ) : (
          <NativeSelect
            size="xs"
            w={120}
            aria-label={t(`Role of ${name}`, `${name}의 역할`)}
            value={member.role}
            data={roleChoices().map(({ value, label }) => ({ value, label }))}
            onChange={({ currentTarget: { value: role } }) => act(() => change({ role }))}
          />
        )}
      </Table.Td>
      <Table.Td>{member.last_login ? formatAgo(member.last_login) : t("Never", "없음")}</Table.Td>
      <Table.Td>{member.token_count}</Table.Td>
      <Table.Td ta="right">
        <Menu position="bottom-end">
          <Menu.Target>
            <ActionIcon aria-label={t(`Actions for ${name}`, `${name} 작업`)}>
              <IconDots size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item disabled={!member.is_active} onClick={() => act(makeResetLink)}>
              {t("Make a password link", "비밀번호 링크 만들기")}
            </Menu.Item>
            <Menu.Item disabled={!member.token_count} onClick={() => act(revokeTokens)}>
              {t("Revoke all tokens", "토큰 모두 폐기")}
            </Menu.Item>
            {member.is_active ? (
              <Menu.Item disabled={isMe} onClick={() => act(deactivate)}>
                {t("Deactivate", "비활성화")}
              </Menu.Item>
            ) : (
              <Menu.Item onClick={() => act(() => change({ is_active: true }))}>
                {t("Reactivate", "다시 활성화")}
              </Menu.Item>
            )}
          </Menu.Dropdown>
        </Menu>
      </Table.Td>
    </Table.Tr>
  );
}
