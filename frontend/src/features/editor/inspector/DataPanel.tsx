import { Button, Text, Tooltip } from "@mantine/core";
import { IconPin, IconPinnedOff, IconPlayerPlay, IconTable } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { memo } from "react";
import { useStore } from "zustand";
import { isRecord } from "@/api/json";
import { StepData } from "@/features/runs/StepData";
import { insertIntoLastField } from "@/form/expression/lastField";
import { ReferenceTree } from "@/form/expression/ReferenceTree";
import { findNode } from "@/graph/document";
import { t } from "@/i18n";
import { notify } from "@/ui/notify";
import { Empty } from "@/ui/states";
import { NamedValues } from "@/ui/value/ValueView";
import { useEditor, useEditorState } from "../store/editor";

function PinButton({ id }: { id: string }) {
  const editor = useEditor();
  const sample = useEditorState((state) => state.samples[id]);
  const isPinned = useEditorState((state) => Object.hasOwn(state.pins, id));
  const pin = useMutation({ mutationFn: () => editor.setPin(id, isPinned ? undefined : sample) });
  if (!isPinned && (sample?.step.status !== "succeeded" || sample.step.path)) return null;
  const Icon = isPinned ? IconPinnedOff : IconPin;
  return (
    <Tooltip
      label={t(
        "While pinned, runs in the editor use this output. Published runs never do.",
        "고정하면 편집기에서 실행할 때 이 출력을 씁니다. 게시된 실행에는 쓰지 않습니다.",
      )}
    >
      <Button
        size="compact-xs"
        variant={isPinned ? "light" : "subtle"}
        leftSection={<Icon size={13} />}
        onClick={() => pin.mutate()}
      >
        {isPinned ? t("Unpin", "고정 해제") : t("Pin", "고정")}
      </Button>
    </Tooltip>
  );
}

const Output = memo(({ id }: { id: string }) => {
  const editor = useEditor();
  const inLoop = useEditorState((state) => Boolean(findNode(state.document, id)?.parent));
  const sample = useEditorState((state) => state.samples[id]);
  const pinned = useEditorState((state) => state.pins[id]);
  const watched = useEditorState((state) => state.runId);
  const stage = useStore(editor.live, (state) => state.stages[id]);
  const step = stage ?? sample?.step;
  const actions = (
    <>
      {sample?.stale && (
        <Button size="compact-xs" variant="subtle" color="gray" c="var(--warn)" onClick={() => editor.runUntil(id)}>
          {t("Out of date: run again", "바뀐 내용으로 다시 실행")}
        </Button>
      )}
      <PinButton id={id} />
    </>
  );
  if (step)
    return (
      <StepData
        runId={stage ? watched! : sample!.run}
        stage={step}
        live={editor.live}
        inLoop={inLoop}
        actions={actions}
      />
    );
  const run = (
    <Button size="xs" variant="default" leftSection={<IconPlayerPlay size={14} />} onClick={() => editor.runUntil(id)}>
      {t("Run up to here", "여기까지 실행")}
    </Button>
  );
  return (
    <>
      <div className="dock-head">
        <h2 className="spacer">{t("Output", "출력")}</h2>
        {actions}
      </div>
      <div className="dock-body">
        {isRecord(pinned) ? (
          <NamedValues values={pinned} />
        ) : (
          <Empty icon={IconTable} title={t("It has not run yet", "아직 실행하지 않았습니다")} action={run} />
        )}
      </div>
    </>
  );
});

/** What goes into the inspected node, beside what came out. */
export function DataPanel() {
  const id = useEditorState((state) => state.inspected);
  const hint = t(
    "Drag it into a field, or click the field first.",
    "입력란으로 끌어다 놓거나, 입력란을 먼저 누르세요.",
  );
  return (
    <div className="data-panel">
      <div className="data-input" role="group" aria-label={t("Input", "입력")}>
        <div className="dock-head">
          <h2 style={{ flex: "none" }}>{t("Input", "입력")}</h2>
          <Text size="xs" c="dimmed" truncate>
            {t("drag into a field", "입력란으로 끌어 놓기")}
          </Text>
        </div>
        <div className="dock-body">
          <ReferenceTree onPick={(picked) => insertIntoLastField(picked) || notify(hint)} />
        </div>
      </div>
      <div className="data-output" role="group" aria-label={t("Output", "출력")}>
        {id && <Output id={id} />}
      </div>
    </div>
  );
}
