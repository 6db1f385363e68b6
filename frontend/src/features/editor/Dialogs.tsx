import { Group, Kbd, Modal, SimpleGrid, Text } from "@mantine/core";
import { lazy, Suspense } from "react";
import { InputsForm } from "@/features/runs/InputsForm";
import { startInputs } from "@/graph/inputs";
import { t, tx } from "@/i18n";
import { AddNode, FindNode } from "./palette/NodeSearch";
import { useEditor, useEditorState } from "./store/editor";
import type { RunRequest } from "./store/state";
import { SHORTCUTS } from "./useShortcuts";

const Compare = lazy(() => import("./panels/Compare"));
const PublishDialog = lazy(() => import("./panels/PublishDialog"));

function ShortcutSheet() {
  const editor = useEditor();
  const modifier = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";
  return (
    <Modal opened onClose={() => editor.show()} title={t("Shortcuts", "단축키")} size={820}>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="xl" verticalSpacing={8}>
        {SHORTCUTS.map(({ keys, label }) => (
          <Group key={label[0]} gap={4} wrap="nowrap">
            <Text size="sm" flex={1}>
              {tx(label)}
            </Text>
            {keys.map((key) => (
              <Kbd key={key}>{key.replace("Mod", modifier)}</Kbd>
            ))}
          </Group>
        ))}
      </SimpleGrid>
    </Modal>
  );
}

function AskInputs({ request }: { request: RunRequest }) {
  const editor = useEditor();
  return (
    <Modal opened onClose={() => editor.show()} title={t("Inputs for this run", "이번 실행의 입력")}>
      <InputsForm
        inputs={startInputs(editor.store.getState().document)}
        initial={editor.lastInputs()}
        onSubmit={(inputs) => editor.start(request, inputs).then(() => editor.show())}
      />
    </Modal>
  );
}

export function Dialogs() {
  const dialog = useEditorState((state) => state.dialog);
  return (
    <Suspense>
      {dialog?.kind === "add" && <AddNode where={dialog.where} />}
      {dialog?.kind === "find" && <FindNode />}
      {dialog?.kind === "shortcuts" && <ShortcutSheet />}
      {dialog?.kind === "inputs" && <AskInputs request={dialog.request} />}
      {dialog?.kind === "publish" && <PublishDialog />}
      {dialog?.kind === "compare" && <Compare {...dialog} />}
    </Suspense>
  );
}
