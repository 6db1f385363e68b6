import { Button, Group, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { asText, type Numeric } from "@/api/json";
import { hasEnded, type Schemas, type TableHandle } from "@/api/types";
import { useEditor, useEditorState } from "@/features/editor/store/editor";
import { useNodeScope } from "@/form/scope";
import { t } from "@/i18n";
import { formatRows, groupDigits } from "@/i18n/format";
import type { NodePanelProps } from "@/plugins";
import { Disclosure } from "@/ui/Disclosure";
import { ValueView } from "@/ui/value/ValueView";
import { DEFAULT_TOKEN_BUDGET, formatCost } from "./amounts";

const SAMPLE_ROWS = 20;

interface Score {
  checked: number;
  correct: number;
  misses: { row: number; expected: unknown; answer: unknown }[];
}

interface Outputs {
  table: TableHandle;
  failed: TableHandle;
  scores: Record<string, Score>;
  estimate: { rows: number; tokens: number; cost: Numeric | null; known: number };
}

function Estimate({ rows, tokens, cost }: Outputs["estimate"]) {
  const settings = useEditorState((state) => state.document.settings);
  const overCap = settings.cost_budget != null && Number(asText(cost)) > Number(asText(settings.cost_budget));
  const [all, count] = [formatRows(rows), groupDigits(tokens)];
  return (
    <>
      <Text size="sm">
        {t(`All ${all}: about ${count} tokens`, `전체 ${all}: 약 ${count}토큰`)}
        {cost === null
          ? t(". Add prices to the connection to see the cost.", ". 비용을 보려면 연결에 요금을 입력하세요.")
          : t(`, costing ${formatCost(cost)}.`, `, 비용 ${formatCost(cost)}`)}
      </Text>
      {(overCap || tokens > (settings.token_budget ?? DEFAULT_TOKEN_BUDGET)) && (
        <Text size="sm" c="var(--warn)">
          {t("That is over the run's budget. Raise it below.", "실행 예산을 넘습니다. 아래에서 예산을 높이세요.")}
        </Text>
      )}
    </>
  );
}

function ScoreLine({ name, checked, correct, misses }: Score & { name: string }) {
  if (!checked) return null;
  const share = Math.floor((100 * correct) / checked);
  const title = t(
    `${name}: ${correct} of ${checked} right (${share}%)`,
    `${name}: ${checked}개 중 ${correct}개 정답(${share}%)`,
  );
  if (!misses.length) return <Text size="sm">{title}</Text>;
  const rows = misses.map((miss) => ({
    [t("Row", "행")]: miss.row,
    [t("Known", "정답")]: miss.expected,
    [t("Model", "모델")]: miss.answer,
  }));
  return (
    <Disclosure title={title}>
      <ValueView value={rows} />
    </Disclosure>
  );
}

function reasonsOf({ columns, rows }: TableHandle): string[] {
  return [...new Set(rows.map((row) => asText(row[columns.at(-1)!.name])))].slice(0, 3);
}

/** Try a few rows, read their score and the estimate, then run them all. */
export default function SamplePanel({ node, sample, setParams }: NodePanelProps) {
  const editor = useEditor();
  const running = useStore(editor.live, ({ run }) => run !== undefined && !hasEnded(run.status));
  const outputs = sample?.step.status === "succeeded" ? (sample.step.outputs as Outputs) : undefined;
  const total = useNodeScope()?.table("table")?.row_count ?? outputs?.estimate.rows;
  const size = typeof node.params.sample === "number" ? node.params.sample : 0;
  const answered = outputs ? outputs.table.row_count + outputs.failed.row_count : 0;
  const known = outputs?.estimate.known ?? 0;

  // With that run's inputs, which this browser may not have.
  const retry = useMutation({
    mutationFn: async (failed: string) => {
      const { inputs } = await api.get<Schemas["RunDetail"]>(`/runs/${failed}/detail`);
      await editor.start({ until: node.id }, inputs);
    },
  });

  function run(rows?: number) {
    setParams({ sample: rows });
    // Not forced, so that rows already answered are not paid for again.
    void editor.runUntil(node.id);
  }

  const button = (label: string, rows?: number, variant = "default") => (
    <Button size="xs" variant={variant} disabled={running} onClick={() => run(rows)}>
      {label}
    </Button>
  );
  const trial = size || SAMPLE_ROWS;
  const all = total === undefined ? t("rows", "행") : formatRows(total);

  return (
    <Stack className="form-card" gap={8} role="group" aria-label={t("Sample and estimate", "표본과 예상 비용")}>
      <Group gap={6}>
        {button(t(`Try ${formatRows(trial)}`, `${formatRows(trial)} 시험`), trial, "light")}
        {known > trial && button(t(`Score ${formatRows(known)}`, `${formatRows(known)} 채점`), Math.min(known, 10_000))}
        {button(t(`Run all ${all}`, `전체 ${all} 실행`))}
      </Group>
      {size > 0 && (total === undefined || size < total) && (
        <Text size="xs" c="var(--warn)">
          {t(
            `In the editor, later nodes get only these ${formatRows(size)}.`,
            `편집기에서는 다음 노드에 표본 ${formatRows(size)}만 전달됩니다.`,
          )}
        </Text>
      )}
      {outputs && (
        <Stack gap={4} opacity={sample?.stale ? 0.6 : 1}>
          {answered < outputs.estimate.rows && <Estimate {...outputs.estimate} />}
          {Object.entries(outputs.scores).map(([name, score]) => (
            <ScoreLine key={name} name={name} {...score} />
          ))}
          {outputs.failed.row_count > 0 && (
            <Group gap="xs" justify="space-between">
              <Text size="sm" c="var(--bad)">
                {t(`${formatRows(outputs.failed.row_count)} failed.`, `${formatRows(outputs.failed.row_count)} 실패`)}
              </Text>
              {sample?.step.partial && !sample.stale && (
                <Button size="xs" variant="default" disabled={running} onClick={() => retry.mutate(sample.run)}>
                  {t("Retry those", "실패한 행만 재시도")}
                </Button>
              )}
            </Group>
          )}
          {reasonsOf(outputs.failed).map((reason) => (
            <Text key={reason} size="xs" c="dimmed" lineClamp={3}>
              {reason}
            </Text>
          ))}
        </Stack>
      )}
    </Stack>
  );
}
