import { Group, Paper, Text } from "@mantine/core";
import { isTable } from "@/api/types";
import { t } from "@/i18n";
import { formatRows } from "@/i18n/format";
import type { NodePanelProps } from "@/plugins";

/** How many rows of a join or a comparison went which way. The rows themselves are under Output. */
export default function MatchPanel({ sample }: NodePanelProps) {
  const names = {
    matched: t("The same", "같음"),
    different: t("Different", "다름"),
    missing: t("On one side only", "한쪽에만 있음"),
    left_unmatched: t("Left rows with no match", "일치하지 않은 왼쪽 행"),
    right_unmatched: t("Right rows with no match", "일치하지 않은 오른쪽 행"),
  };
  const counts = Object.entries(names).flatMap(([output, name]) => {
    const table = (sample?.step.outputs as Record<string, unknown> | null | undefined)?.[output];
    return isTable(table) ? [{ name, rows: table.row_count, warns: table.row_count > 0 && output !== "matched" }] : [];
  });
  if (!counts.length || sample?.stale) return null;
  return (
    <Paper withBorder p="xs">
      {counts.map(({ name, rows, warns }) => (
        <Group key={name} justify="space-between">
          <Text size="sm">{name}</Text>
          <Text size="sm" fw={600} c={warns ? "var(--warn)" : undefined}>
            {formatRows(rows)}
          </Text>
        </Group>
      ))}
    </Paper>
  );
}
