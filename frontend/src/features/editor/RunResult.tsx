import { Button, CloseButton, Text } from "@mantine/core";
import { Link } from "react-router";
import { useStore } from "zustand";
import { NO_RUN } from "@/features/canvas/liveRun";
import { RunOutcome } from "@/features/runs/RunOutcome";
import { t } from "@/i18n";
import { formatElapsed } from "@/i18n/format";
import { StatusBadge } from "@/ui/Status";
import { useEditor } from "./store/editor";

/** The bottom panel while no node is open. */
export function RunResult() {
  const editor = useEditor();
  const run = useStore(editor.live, (state) => state.run);
  if (!run) return null;
  function close() {
    editor.stopWatching();
    editor.live.setState(NO_RUN);
    editor.store.setState({ runId: undefined });
  }
  return (
    <>
      <div className="dock-head">
        <h2>{t("Result", "결과")}</h2>
        <StatusBadge status={run.status} />
        <Text size="xs" c="dimmed" flex={1}>
          {formatElapsed(run)}
        </Text>
        <Button component={Link} to={`/runs/${run.id}`} size="compact-xs" variant="subtle">
          {t("Timeline", "타임라인")}
        </Button>
        <CloseButton aria-label={t("Close the result", "결과 닫기")} onClick={close} />
      </div>
      <div className="dock-body" tabIndex={0}>
        <RunOutcome run={run} live={editor.live} onOpenNode={editor.open} />
      </div>
    </>
  );
}
