import { Button, NumberInput, Popover, Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { asText } from "@/api/json";
import type { Run } from "@/api/types";
import { t } from "@/i18n";

/** Resuming under the same budget would stop at once, so it asks for a new one. */
export function RaiseBudget({ run, onResumed }: { run: Run; onResumed(next: Run): void }) {
  const name = run.error?.field === "cost_budget" ? "cost_budget" : "token_budget";
  const spent = name === "cost_budget" ? Number(asText(run.cost)) : run.tokens;
  const [limit, setLimit] = useState<string | number>(spent ? Number((spent * 2).toPrecision(2)) : "");
  const resume = useMutation({
    mutationFn: () => api.post<Run>(`/runs/${run.id}/resume`, { [name]: Number(limit) }),
    onSuccess: onResumed,
  });

  return (
    <Popover position="bottom-end" width={280} trapFocus>
      <Popover.Target>
        <Button size="xs">{t("Raise the budget", "예산 높이기")}</Button>
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="xs">
          <NumberInput
            label={name === "cost_budget" ? t("New cost cap", "새 비용 한도") : t("New token budget", "새 토큰 예산")}
            thousandSeparator
            hideControls
            allowNegative={false}
            allowDecimal={name === "cost_budget"}
            value={limit}
            onChange={setLimit}
          />
          <Text size="xs" c="dimmed">
            {t(
              "What was already spent counts towards it. Finished calls are not repeated.",
              "이미 쓴 양도 포함됩니다. 끝난 호출은 반복하지 않습니다.",
            )}
          </Text>
          <Button
            size="xs"
            disabled={!(Number(limit) > spent)}
            loading={resume.isPending}
            onClick={() => resume.mutate()}
          >
            {t("Resume", "이어서 실행")}
          </Button>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
