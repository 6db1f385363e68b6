import { Button, Table } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconUserPlus } from "@tabler/icons-react";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { Page } from "@/ui/Page";
import { ErrorAlert } from "@/ui/states";
import { useLongList } from "@/ui/useLongList";
import { InviteDialog, OpenInvitations } from "./Invitations";
import { MemberRow } from "./MemberRow";

export default function TeamPage() {
  const members = usePaged<Schemas["Member"]>("/team");
  const shown = useLongList(members.items, ({ username }) => username);
  const [inviting, { open, close }] = useDisclosure();
  return (
    <Page
      title={t("Team", "팀")}
      description={t(
        "Each person's work is private until they share it.",
        "각자의 작업은 공유하기 전까지 비공개입니다.",
      )}
      actions={
        <Button leftSection={<IconUserPlus size={16} />} onClick={open}>
          {t("Invite", "초대")}
        </Button>
      }
    >
      <ErrorAlert error={members.error} />
      {shown.search}
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>{t("Name", "이름")}</Table.Th>
            <Table.Th>{t("Role", "역할")}</Table.Th>
            <Table.Th>{t("Last sign-in", "마지막 로그인")}</Table.Th>
            <Table.Th>{t("API tokens", "API 토큰")}</Table.Th>
            <Table.Td />
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {shown.items.map((member) => (
            <MemberRow key={member.id} member={member} />
          ))}
        </Table.Tbody>
      </Table>
      {shown.foot}
      <OpenInvitations />
      <InviteDialog opened={inviting} onClose={close} />
    </Page>
  );
}
