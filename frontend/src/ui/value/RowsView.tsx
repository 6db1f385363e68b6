import { Group, Pagination, Table, Text } from "@mantine/core";
import { useState } from "react";
import { asText, isNumeric } from "@/api/json";
import { t } from "@/i18n";
import { formatRows } from "@/i18n/format";

const PAGE = 25;

/** Rows that are already in the browser. */
export function RowsView({ columns, rows }: { columns: string[]; rows: Record<string, unknown>[] }) {
  const [chosen, setPage] = useState(1);
  const pages = Math.ceil(rows.length / PAGE);
  const page = Math.min(chosen, pages);
  return (
    <div>
      <div className="rows-view" tabIndex={0} role="group" aria-label={t("Rows", "행")}>
        <Table fz="xs" verticalSpacing={4} stickyHeader>
          <Table.Thead>
            <Table.Tr>
              {columns.map((name) => (
                <Table.Th key={name}>{name}</Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.slice((page - 1) * PAGE, page * PAGE).map((row, index) => (
              <Table.Tr key={index}>
                {columns.map((name) => (
                  <Table.Td key={name} ta={isNumeric(row[name]) ? "right" : undefined}>
                    {asText(row[name])}
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </div>
      <Group justify="space-between" mt={6}>
        <Text size="xs" c="dimmed">
          {formatRows(rows.length)}
        </Text>
        <Pagination size="xs" total={pages} value={page} onChange={setPage} withControls={false} hideWithOnePage />
      </Group>
    </div>
  );
}
