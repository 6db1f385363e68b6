import { Alert, Button, Progress, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useStore } from "zustand";
import { api, problemText } from "@/api/client";
import { usePaged } from "@/api/queries";
import { hasEnded, type Approval, type Page, type Problem, type Run } from "@/api/types";
import type { LiveStore } from "@/features/canvas/liveRun";
import { progressOf } from "@/features/canvas/NodeStatus";
import { t } from "@/i18n";
import { Markdown } from "@/ui/Markdown";
import { LoadMore } from "@/ui/states";
import { NamedValues } from "@/ui/value/ValueView";
import { ApprovalCard } from "./ApprovalCard";

export function Failure({ problem, children }: { problem: Problem; children?: React.ReactNode }) {
  return (
    <Alert color="red" icon={<IconAlertTriangle size={18} />} p="sm">
      <div className="plain-text">{problemText(problem)}</div>
      {children}
    </Alert>
  );
}

/** The approvals that a run waits for. They are asked for again whenever its waiting steps change. */
export function Approvals({ runId, live }: { runId: string; live: LiveStore }) {
  const waiting = useStore(live, ({ run, stages }) => {
    const steps = Object.values(stages).filter((stage) => stage?.status === "waiting");
    return run?.status === "waiting" || steps.length ? `${run?.status} ${steps.map((stage) => stage?.number)}` : "";
  });
  const { data } = useQuery({
    queryKey: ["/approvals", runId, waiting],
    queryFn: () => api.get<Page<Approval>>("/approvals", { run: runId, outcome: "pending" }),
    placeholderData: (earlier) => (waiting ? earlier : undefined),
    enabled: waiting !== "",
  });
  return data?.items.map((approval) => <ApprovalCard key={approval.id} approval={approval} />);
}

/** Who decided what, for the record of a run that has ended. */
function Decisions({ runId }: { runId: string }) {
  const list = usePaged<Approval>("/approvals", { run: runId });
  return (
    <>
      {list.items.map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} brief />
      ))}
      <LoadMore list={list} />
    </>
  );
}

function UnderWay({ live }: { live: LiveStore }) {
  const { stages, streams } = useStore(live);
  const active = Object.values(stages).filter((stage) => stage?.status === "running");
  const done = Object.values(stages).filter((stage) => stage && hasEnded(stage.status)).length;
  const progress = active.map(progressOf).find(Boolean);
  const text = active.map((stage) => streams[stage!.node]?.text).find(Boolean);
  return (
    <>
      <Text size="sm" c="dimmed">
        {progress?.text ?? t(`Steps done: ${done}`, `끝난 단계: ${done}개`)}
      </Text>
      {progress?.fraction !== undefined && (
        <Progress value={progress.fraction * 100} aria-label={t("Progress", "진행률")} />
      )}
      {text && <Markdown>{text}</Markdown>}
    </>
  );
}

/** What a run has come to: its progress, what it waits for, its failure or its outputs. */
export function RunOutcome({ run, live, onOpenNode }: { run: Run; live: LiveStore; onOpenNode?(id: string): void }) {
  const failedAt = run.error?.node;
  return (
    <Stack gap="sm">
      {!hasEnded(run.status) && <UnderWay live={live} />}
      {hasEnded(run.status) ? <Decisions key={run.id} runId={run.id} /> : <Approvals runId={run.id} live={live} />}
      {run.error && run.status !== "cancelled" && (
        <Failure problem={run.error}>
          {failedAt && onOpenNode && (
            <Button size="compact-xs" variant="default" mt={6} onClick={() => onOpenNode(failedAt)}>
              {t("Show the node", "실패한 노드 보기")}
            </Button>
          )}
        </Failure>
      )}
      {run.status === "cancelled" && <Text size="sm">{t("The run was stopped.", "실행을 중지했습니다.")}</Text>}
      {run.outputs && Object.keys(run.outputs).length > 0 && <NamedValues values={run.outputs} />}
      {run.outputs && !Object.keys(run.outputs).length && (
        <Text size="sm" c="dimmed">
          {onOpenNode
            ? t(
                "Click a node to see its data. An Output node makes its values the run's result.",
                "노드를 누르면 그 데이터가 보입니다. 출력 노드를 넣으면 그 값이 실행 결과가 됩니다.",
              )
            : t("It has finished, and has nothing to show.", "실행이 끝났습니다. 보여 줄 결과는 없습니다.")}
        </Text>
      )}
    </Stack>
  );
}
