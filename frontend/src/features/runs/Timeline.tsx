import "./runs.css";
import { Checkbox, Group, Text, TextInput, UnstyledButton } from "@mantine/core";
import { useState } from "react";
import type { Step } from "@/api/types";
import type { LiveStore } from "@/features/canvas/liveRun";
import { t } from "@/i18n";
import { formatElapsed } from "@/i18n/format";
import { ErrorAlert, Loading, LoadMore } from "@/ui/states";
import { StatusIcon } from "@/ui/Status";
import { pathLabel, useSteps } from "./steps";

interface Props {
  runId: string;
  live: LiveStore;
  /** Only this node's steps. */
  node?: string;
  /** Only the steps within this loop or batch, as "teams:2/members:". */
  under?: string;
  chosen?: number;
  onChoose(step: Step): void;
  titleOf?(step: Step): string | undefined;
}

/** Steps and their attempts in the order they began, each with a bar for when it ran. */
export function Timeline({ runId, live, node, under, chosen, onChoose, titleOf }: Props) {
  const [failedOnly, setFailedOnly] = useState(false);
  const [item, setItem] = useState("");
  const within = under && item ? { path: under + (Number(item) - 1) } : { under };
  const list = useSteps(runId, live, { node, ...within, status: failedOnly ? "failed" : undefined });
  const times = list.items.flatMap((step) => [step.started_at, step.ended_at ?? step.started_at].map(Date.parse));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const share = (iso: string | null | undefined) => (iso ? (Date.parse(iso) - first) / (last - first || 1) : 1) * 100;

  return (
    <div>
      <Group gap="md" mb={6} px={8}>
        {under && (
          <TextInput
            size="xs"
            w={120}
            min={1}
            type="number"
            aria-label={t("Item number", "항목 번호")}
            placeholder={t("Item number", "항목 번호")}
            value={item}
            onChange={(event) => setItem(event.currentTarget.value)}
          />
        )}
        <Checkbox
          size="xs"
          label={t("Failed only", "실패만")}
          checked={failedOnly}
          onChange={(event) => setFailedOnly(event.currentTarget.checked)}
        />
      </Group>
      <ErrorAlert error={list.error} />
      {list.isPending && <Loading />}
      {list.items.map((step) => (
        <UnstyledButton
          key={step.number}
          className="list-row timeline-row"
          data-status={step.status}
          aria-current={step.number === chosen}
          onClick={() => onChoose(step)}
        >
          <StatusIcon status={step.status} size={14} />
          <span className="timeline-name">
            {step.title || titleOf?.(step) || step.node}{" "}
            <span>
              {[pathLabel(step.path), step.attempt > 1 && t(`attempt ${step.attempt}`, `${step.attempt}번째 시도`)]
                .filter(Boolean)
                .join(" · ")}
            </span>
          </span>
          <span className="timeline-track">
            <span
              style={{ left: `${share(step.started_at)}%`, width: `${share(step.ended_at) - share(step.started_at)}%` }}
            />
          </span>
          <span className="timeline-time">{step.origin ? t("reused", "재사용") : formatElapsed(step)}</span>
        </UnstyledButton>
      ))}
      {list.isSuccess && !list.items.length && (
        <Text size="sm" c="dimmed" p={8}>
          {t("No steps to show.", "해당하는 단계가 없습니다.")}
        </Text>
      )}
      <LoadMore list={list} />
    </div>
  );
}
