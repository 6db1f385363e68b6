import { IconArrowBackUp, IconArrowForwardUp, IconLayoutDistributeVertical } from "@tabler/icons-react";
import { memo, useCallback } from "react";
import { useShallow } from "zustand/shallow";
import { Canvas, Tool } from "@/features/canvas/Canvas";
import { t } from "@/i18n";
import { useEditor, useEditorState } from "./store/editor";
import { useCommands } from "./useCommands";

function Tools() {
  const editor = useEditor();
  const commands = useCommands();
  const canUndo = useEditorState((state) => state.past.length > 0);
  const canRedo = useEditorState((state) => state.future.length > 0);
  return (
    <>
      <hr />
      <Tool label={t("Tidy up", "자동 정렬")} icon={IconLayoutDistributeVertical} onClick={commands.tidy} />
      <Tool label={t("Undo", "실행 취소")} icon={IconArrowBackUp} disabled={!canUndo} onClick={editor.undo} />
      <Tool label={t("Redo", "다시 하기")} icon={IconArrowForwardUp} disabled={!canRedo} onClick={editor.redo} />
    </>
  );
}

const tools = <Tools />;

export const EditorCanvas = memo(() => {
  const editor = useEditor();
  const picture = useEditorState(
    useShallow(({ document, types, selected, validation, samples, pins }) => ({
      document,
      types,
      selected,
      validation,
      samples,
      pins,
    })),
  );
  const reveal = useEditorState((state) => state.reveal);
  const select = useCallback(
    (change: (selected: string[]) => string[]) =>
      editor.store.setState(({ selected }) => ({ selected: change(selected) })),
    [editor],
  );
  return (
    <>
      <Canvas
        picture={picture}
        live={editor.live}
        actions={editor}
        onSelect={select}
        onOpen={editor.open}
        reveal={reveal}
        tools={tools}
      />
      {picture.document.nodes.length <= 1 && (
        <div className="canvas-hint">
          {t(
            "Drop a spreadsheet here, or press + to add a step.",
            "엑셀이나 CSV 파일을 여기에 놓거나, +를 눌러 단계를 추가하세요.",
          )}
        </div>
      )}
    </>
  );
});
