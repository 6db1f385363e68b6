import { Group, Progress, Stack, Text, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { asText, parseNumeric } from "@/api/json";
import type { Run } from "@/api/types";
import { useEditor, useEditorState } from "@/features/editor/store/editor";
import { withKey } from "@/form/schema";
import { useDraftText } from "@/form/useDraftText";
import { t } from "@/i18n";
import { groupDigits } from "@/i18n/format";
import type { NodePanelProps } from "@/plugins";
import { DEFAULT_TOKEN_BUDGET, formatCost } from "./amounts";

interface LimitProps {
  name: "token_budget" | "cost_budget";
  label: string;
  fallback?: number;
  spent?: number;
  format(amount: number): string;
}

function parseLimit(name: LimitProps["name"], text: string) {
  const pattern = name === "token_budget" ? /^[\d,]+$/ : /^[\d,]*\.?\d*$/;
  return pattern.test(text) ? parseNumeric(text.replaceAll(",", "").replace(/\.$/, "")) : undefined;
}

function Limit({ name, label, fallback, spent, format }: LimitProps) {
  const editor = useEditor();
  const value = useEditorState((state) => state.document.settings[name]);
  const change = (next: unknown) =>
    editor.edit((document) => ({ ...document, settings: withKey(document.settings, name, next) }), name);
  // A slip of the keyboard must not lift the limit.
  const [text, setText] = useDraftText(value, change, asText, (typed) => parseLimit(name, typed) ?? value);
  const limit = value == null ? fallback : Number(asText(value));

  return (
    <Stack gap={4}>
      <TextInput
        size="xs"
        label={label}
        inputMode="decimal"
        placeholder={fallback ? groupDigits(fallback) : t("No limit", "제한 없음")}
        value={text}
        error={text !== "" && parseLimit(name, text) === undefined}
        onChange={(event) => setText(event.currentTarget.value)}
      />
      {spent !== undefined && (
        <>
          <Progress
            size="xs"
            aria-label={t(`Used: ${label}`, `사용량: ${label}`)}
            value={limit ? Math.min(100, (100 * spent) / limit) : 0}
            color={limit !== undefined && spent >= limit ? "red" : undefined}
          />
          <Text size="xs" c="dimmed">
            {t(`Last run: ${format(spent)}`, `최근 실행: ${format(spent)}`)}
          </Text>
        </>
      )}
    </Stack>
  );
}

/** The whole run's budget, where its spending is decided. */
export default function BudgetPanel({ sample }: NodePanelProps) {
  const run = useQuery({
    queryKey: [`/runs/${sample?.run}`, "spending"],
    queryFn: () => api.get<Run>(`/runs/${sample!.run}`),
    enabled: sample !== undefined,
  }).data;

  return (
    <Group className="form-card" grow align="flex-start" gap="xs" role="group" aria-label={t("Budget", "예산")}>
      <Limit
        name="token_budget"
        label={t("Run's token budget", "실행당 토큰 예산")}
        fallback={DEFAULT_TOKEN_BUDGET}
        spent={run?.tokens}
        format={groupDigits}
      />
      <Limit
        name="cost_budget"
        label={t("Run's cost cap", "실행당 비용 한도")}
        spent={run && Number(asText(run.cost))}
        format={formatCost}
      />
    </Group>
  );
}
