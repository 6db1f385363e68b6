import { IconAlertTriangleFilled, IconHistory, IconPinnedFilled, IconRefresh } from "@tabler/icons-react";
import { problemText } from "@/api/client";
import type { Stage } from "@/api/runEvents";
import { hasEnded } from "@/api/types";
import { t } from "@/i18n";
import { formatElapsed, groupDigits } from "@/i18n/format";
import { StatusIcon, statusLabel } from "@/ui/Status";
import type { CardData } from "./toFlow";

export function progressOf(stage: Stage | undefined): { text: string; fraction?: number } | undefined {
  if (!stage?.progress) return undefined;
  const { done, total } = stage.progress as { done: number; total?: number | null };
  if (!total) return { text: groupDigits(done) };
  return { text: `${groupDigits(done)} / ${groupDigits(total)}`, fraction: done / total };
}

function Line({ tone, title, children }: { tone?: string; title?: string; children: React.ReactNode }) {
  return (
    <div className="node-status" data-status={tone} title={title}>
      {children}
    </div>
  );
}

/** The one thing most worth saying under a node. */
export function NodeStatus({ data, stage, stale }: { data: CardData; stage?: Stage; stale: boolean }) {
  if (data.mark) {
    const marks = { added: t("Added", "추가됨"), removed: t("Removed", "삭제됨"), changed: t("Changed", "변경됨") };
    return <Line>{marks[data.mark]}</Line>;
  }
  if (stage && !hasEnded(stage.status)) {
    const attempt = stage.attempt > 1 && t(`Attempt ${stage.attempt}`, `${stage.attempt}번째 시도`);
    return (
      <Line tone={stage.status}>
        <StatusIcon status={stage.status} size={13} />
        {progressOf(stage)?.text || attempt || statusLabel(stage.status)}
      </Line>
    );
  }
  if (data.problem) {
    return (
      <Line tone="waiting" title={data.problem}>
        <IconAlertTriangleFilled size={13} />
        {t("Needs attention", "확인 필요")}
      </Line>
    );
  }
  if (data.pinned || stage?.origin === "pinned") {
    return (
      <Line tone="running">
        <IconPinnedFilled size={13} />
        {t("Pinned", "고정됨")}
      </Line>
    );
  }
  if (!stage) return null;
  if (stale) {
    return (
      <Line
        title={t(
          "Edited since it ran. The next run computes it again.",
          "실행한 뒤 바뀌었습니다. 다음에 다시 계산합니다.",
        )}
      >
        <IconRefresh size={13} />
        {t("Out of date", "다시 실행 필요")}
      </Line>
    );
  }
  if (stage.partial && stage.status === "succeeded") {
    return (
      <Line tone="waiting">
        <IconAlertTriangleFilled size={13} />
        {t("Some items failed", "일부 항목 실패")}
      </Line>
    );
  }
  if (stage.origin === "reused") {
    return (
      <Line
        tone="succeeded"
        title={t("It did not run: its earlier result was used.", "실행하지 않고 이전 결과를 그대로 썼습니다.")}
      >
        <IconHistory size={13} />
        {t("Reused", "재사용")}
      </Line>
    );
  }
  return (
    <Line tone={stage.status} title={stage.error ? problemText(stage.error) : undefined}>
      <StatusIcon status={stage.status} size={13} />
      {stage.status === "succeeded"
        ? [progressOf(stage)?.text, formatElapsed(stage)].filter(Boolean).join(" · ")
        : statusLabel(stage.status)}
    </Line>
  );
}
