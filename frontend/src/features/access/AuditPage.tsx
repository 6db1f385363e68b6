import { Anchor, Button, Group, NativeSelect, Table, Text, TextInput } from "@mantine/core";
import { useDebouncedValue, useSetState } from "@mantine/hooks";
import { IconHistory, IconX } from "@tabler/icons-react";
import { asText } from "@/api/json";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { formatTime } from "@/i18n/format";
import { Page } from "@/ui/Page";
import { Empty, ErrorAlert, LoadMore } from "@/ui/states";
import { actionFilters, actionLabel, detailLabel, personLabel } from "./auditWords";

export default function AuditPage() {
  const [filters, setFilters] = useSetState({ actor: "", action: "", object: "" });
  const entries = usePaged<Schemas["AuditOut"]>("/audit", useDebouncedValue(filters, 200)[0]);
  return (
    <Page
      title={t("Audit log", "감사 로그")}
      description={t(
        "Who published, shared, approved, signed in, or changed credentials and accounts.",
        "게시, 공유, 승인, 로그인, 인증 정보와 계정 변경 기록입니다.",
      )}
    >
      <Group gap="xs" align="flex-end">
        <TextInput
          label={t("User", "사용자")}
          value={filters.actor}
          onChange={(event) => setFilters({ actor: event.currentTarget.value })}
        />
        <NativeSelect
          label={t("Action", "동작")}
          data={actionFilters()}
          value={filters.action}
          onChange={(event) => setFilters({ action: event.currentTarget.value })}
        />
        {filters.object && (
          <Button variant="light" rightSection={<IconX size={14} />} onClick={() => setFilters({ object: "" })}>
            {t("One object only", "한 대상만")}
          </Button>
        )}
      </Group>
      <ErrorAlert error={entries.error} />
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th w={210}>{t("Time", "시각")}</Table.Th>
            <Table.Th miw={130}>{t("User", "사용자")}</Table.Th>
            <Table.Th>{t("Action", "동작")}</Table.Th>
            <Table.Th miw={140}>{t("Object", "대상")}</Table.Th>
            <Table.Th>{t("Details", "내용")}</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {entries.items.map(({ id, at, actor, action, object_id, detail }) => (
            <Table.Tr key={id}>
              <Table.Td>{formatTime(at)}</Table.Td>
              <Table.Td>{personLabel(actor)}</Table.Td>
              <Table.Td title={action}>{actionLabel(action)}</Table.Td>
              <Table.Td>
                {object_id ? (
                  <Anchor component="button" inherit ta="left" onClick={() => setFilters({ object: object_id })}>
                    {asText(detail.name) || (action.startsWith("user.") ? actor : `#${object_id.slice(-8)}`)}
                  </Anchor>
                ) : (
                  asText(detail.name)
                )}
              </Table.Td>
              <Table.Td>
                <Text inherit lineClamp={2} title={detailLabel(detail)} style={{ overflowWrap: "anywhere" }}>
                  {detailLabel(detail)}
                </Text>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {entries.isSuccess && !entries.items.length && (
        <Empty icon={IconHistory} title={t("No entries match", "일치하는 기록이 없습니다")} />
      )}
      <LoadMore list={entries} />
    </Page>
  );
}
