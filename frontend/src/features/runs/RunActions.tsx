import { Button, Menu } from "@mantine/core";
import { IconChevronDown, IconPlayerStopFilled, IconRepeat } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { hasEnded, type Run, type Schemas } from "@/api/types";
import type { LiveStore } from "@/features/canvas/liveRun";
import { t } from "@/i18n";
import { RaiseBudget } from "./RaiseBudget";

export function RunActions({ run, detail, live }: { run: Run; detail: Schemas["RunDetail"]; live: LiveStore }) {
  const navigate = useNavigate();
  const isPartial = useStore(live, ({ stages }) => Object.values(stages).some((stage) => stage?.partial));
  // A run's events end with it, but a dead letter is replayed or discarded later.
  const stored = useQuery({
    queryKey: ["run", run.id],
    queryFn: () => api.get<Run>(`/runs/${run.id}`),
    enabled: run.status === "failed",
  });
  const isDeadLetter = stored.data?.dead_letter;
  const follow = (next: Run) => navigate(`/runs/${next.id}`);
  const cancel = useMutation({ mutationFn: () => api.post(`/runs/${run.id}/cancel`) });
  const resume = useMutation({
    mutationFn: (use: Schemas["Resume"]["use"]) => api.post<Run>(`/runs/${run.id}/resume`, { use }),
    onSuccess: follow,
  });
  const discard = useMutation({
    mutationFn: () => api.post<Run>(`/runs/${run.id}/discard`),
    onSuccess: () => stored.refetch(),
  });
  const again = useMutation({
    mutationFn: () =>
      detail.version_number === null
        ? api.post<Run>(`/workflows/${run.workflow}/draft/runs`, { inputs: detail.inputs, reuse: false })
        : api.post<Run>(`/workflows/${run.workflow}/runs`, { inputs: detail.inputs }, { query: { trigger: "form" } }),
    onSuccess: follow,
  });

  if (!hasEnded(run.status)) {
    return (
      <Button size="xs" color="gray.7" leftSection={<IconPlayerStopFilled size={13} />} onClick={() => cancel.mutate()}>
        {t("Stop", "중지")}
      </Button>
    );
  }
  const overBudget = run.error?.code === "run.budget" && run.error.field !== "connection" && detail.document !== null;
  const resumeLabel = isDeadLetter
    ? t("Replay", "다시 처리")
    : run.status === "succeeded"
      ? t("Retry failed items", "실패한 항목 재시도")
      : t("Resume", "이어서 실행");
  return (
    <>
      {isDeadLetter && (
        <Button size="xs" variant="default" onClick={() => discard.mutate()}>
          {t("Discard", "버리기")}
        </Button>
      )}
      <Button
        size="xs"
        variant="default"
        leftSection={<IconRepeat size={14} />}
        loading={again.isPending}
        onClick={() => again.mutate()}
      >
        {t("Run again", "다시 실행")}
      </Button>
      {overBudget && <RaiseBudget run={run} onResumed={follow} />}
      {!overBudget && (run.status !== "succeeded" || isPartial) && (
        <Button.Group>
          <Button size="xs" loading={resume.isPending} onClick={() => resume.mutate("same")}>
            {resumeLabel}
          </Button>
          <Menu position="bottom-end">
            <Menu.Target>
              <Button size="xs" px={6} ml={1} aria-label={t("Resume after a fix", "고친 뒤 이어서 실행")}>
                <IconChevronDown size={14} />
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              <Menu.Label>
                {t("Finished, unchanged steps are not repeated", "이미 끝났고 바뀌지 않은 단계는 반복하지 않습니다")}
              </Menu.Label>
              {detail.document && (
                <Menu.Item onClick={() => resume.mutate("draft")}>
                  {t("Resume with the draft", "초안으로 이어서 실행")}
                </Menu.Item>
              )}
              <Menu.Item onClick={() => resume.mutate("published")}>
                {t("Resume with the published version", "게시된 버전으로 이어서 실행")}
              </Menu.Item>
            </Menu.Dropdown>
          </Menu>
        </Button.Group>
      )}
    </>
  );
}
