import { Button, Modal, Radio, Stack, Table, TextInput, Title } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api } from "@/api/client";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatAgo } from "@/i18n/format";
import { useLongList } from "@/ui/useLongList";
import { roleChoices, roleLabel, submitted, type Values } from "./forms";
import { showOnce } from "./ShownOnce";

export function InviteDialog({ opened, onClose }: { opened: boolean; onClose(): void }) {
  const cache = useQueryClient();
  const invite = useMutation({
    mutationFn: (values: Values) => api.post<Schemas["OneTimeLink"]>("/invitations", values),
    onSuccess({ url }) {
      onClose();
      showOnce(
        t("Invitation link", "초대 링크"),
        new URL(url, location.origin).href,
        t(
          "Send this to one person, who chooses a name and a password. It works once, within 7 days.",
          "한 사람에게 보내세요. 받은 사람이 이름과 비밀번호를 정합니다. 7일 동안 한 번 쓸 수 있습니다.",
        ),
      );
      void cache.invalidateQueries({ queryKey: ["/invitations"] });
    },
  });
  return (
    <Modal opened={opened} onClose={onClose} title={t("Invite someone", "사용자 초대")}>
      <form onSubmit={submitted((values) => invite.mutate(values))}>
        <Stack>
          <TextInput name="note" label={t("Who is it for?", "받는 사람")} maxLength={150} data-autofocus />
          <Radio.Group name="role" label={t("Role", "역할")} defaultValue="editor">
            <Stack gap="xs" mt={6}>
              {roleChoices().map(({ value, label, help }) => (
                <Radio key={value} value={value} label={label} description={help} />
              ))}
            </Stack>
          </Radio.Group>
          <Button type="submit" loading={invite.isPending}>
            {t("Make the link", "링크 만들기")}
          </Button>
        </Stack>
      </form>
    </Modal>
  );
}

export function OpenInvitations() {
  const invitations = usePaged<Schemas["Invitation"]>("/invitations");
  const withdraw = useMutation({
    mutationFn: (id: string) => api.delete(`/invitations/${id}`),
    onSettled: () => invitations.refetch(),
  });
  const shown = useLongList(invitations.items, ({ note }) => note);
  if (!invitations.items.length) return null;
  return (
    <Stack gap="xs">
      <Title order={2}>{t("Open invitations", "대기 중인 초대")}</Title>
      {shown.search}
      <Table>
        <Table.Tbody>
          {shown.items.map(({ id, note, role, expires_at }) => (
            <Table.Tr key={id}>
              <Table.Td>{note || "–"}</Table.Td>
              <Table.Td>{roleLabel(role)}</Table.Td>
              <Table.Td>{t(`Expires ${formatAgo(expires_at)}`, `${formatAgo(expires_at)} 만료`)}</Table.Td>
              <Table.Td ta="right">
                <Button variant="default" size="compact-sm" onClick={() => withdraw.mutate(id)}>
                  {t("Withdraw", "철회")}
                </Button>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {shown.foot}
    </Stack>
  );
}
