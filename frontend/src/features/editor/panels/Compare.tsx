import { Button, Modal, Stack, Text } from "@mantine/core";
import { ReactFlowProvider } from "@xyflow/react";
import { useMemo, useState } from "react";
import { toJson } from "@/api/json";
import { Canvas } from "@/features/canvas/Canvas";
import { createLiveStore } from "@/features/canvas/liveRun";
import { titleOf } from "@/form/schema";
import { compare, type Difference } from "@/graph/compare";
import { fieldsOf, nodeTitle, typeOf, type WorkflowDocument } from "@/graph/document";
import { t, tx } from "@/i18n";
import { notify } from "@/ui/notify";
import { useEditor, useEditorState, type Editor } from "../store/editor";

/** For what `compare` reports beside parameters. */
const LABELS: Record<string, [string, string] | undefined> = {
  "(type)": ["Node type", "노드 종류"],
  "(version)": ["Version of its type", "노드 종류의 버전"],
  "(title)": ["Node title", "노드 제목"],
  "(parent)": ["Loop", "반복"],
  "(join)": ["Join rule", "합류 규칙"],
  "(retry)": ["Retries", "재시도"],
  "(timeout)": ["Time limit", "제한 시간"],
  name: ["Name", "이름"],
  description: ["Description", "설명"],
  token_budget: ["Tokens a run may use", "실행당 토큰 한도"],
  cost_budget: ["Cost a run may reach", "실행당 비용 한도"],
  chat: ["Offer it as a chat", "채팅으로 제공"],
  retention_days: ["Days to keep its runs", "실행 기록 보관 일수"],
  on_failure: ["Failure alert", "실패 알림"],
  tests: ["Tests", "테스트"],
  notes: ["Notes", "메모"],
};
const labelOf = (field: string) => tx(LABELS[field] ?? [field, field]);

export function restore(editor: Editor, title: string, document: WorkflowDocument): void {
  editor.edit(() => document);
  editor.show();
  notify(
    t(
      `The draft is now ${title}. Undo takes it back.`,
      `초안을 ${title}(으)로 복원했습니다. 실행 취소로 되돌릴 수 있습니다.`,
    ),
  );
}

export function Change({ label, before, after }: { label: string; before: unknown; after: unknown }) {
  const side = (sign: string, tone: string, value: unknown) =>
    (value ?? undefined) !== undefined && (
      <div className="difference" data-status={tone}>
        {sign} {(typeof value === "string" ? value : toJson(value)).slice(0, 4000)}
      </div>
    );
  return (
    <div>
      <div className="value-name">{label}</div>
      {side("−", "failed", before)}
      {side("+", "succeeded", after)}
    </div>
  );
}

/** Another graph and the draft on one canvas. */
export default function Compare({
  title,
  other,
  restore: restorable,
}: {
  title: string;
  other: WorkflowDocument;
  restore?: boolean;
}) {
  const editor = useEditor();
  const draft = useEditorState((state) => state.document);
  const { types } = editor.store.getState();
  const [live] = useState(createLiveStore);
  const [chosen, setChosen] = useState<string | null>(null);
  const { document, marks, changes, general } = useMemo(() => compare(other, draft), [other, draft]);
  const picture = useMemo(
    () => ({ document, types, marks, selected: chosen ? [chosen] : [] }),
    [document, types, marks, chosen],
  );
  const listed = document.nodes.filter(({ id }) => marks[id] && (!chosen || id === chosen));
  const draw = (label: string, { field, ...sides }: Difference) => <Change key={field} label={label} {...sides} />;

  return (
    <Modal
      opened
      onClose={() => editor.show()}
      title={t(`${title} → your draft`, `${title} → 내 초안`)}
      size="94vw"
      yOffset="4vh"
      styles={{ body: { padding: 0 } }}
    >
      <div className="workspace-body" style={{ height: "78vh", borderTop: "1px solid var(--line)" }}>
        <ReactFlowProvider>
          <Canvas picture={picture} live={live} onSelect={() => {}} onOpen={setChosen} />
        </ReactFlowProvider>
        <div className="dock" data-side="right" style={{ width: 360 }}>
          <Stack className="dock-body" gap="md" tabIndex={0}>
            {listed.map((node) => (
              <Stack key={node.id} gap={6}>
                <Text size="sm" fw={600}>
                  {nodeTitle(types, node)} ({node.id})
                </Text>
                {changes[node.id].map((each) =>
                  draw(titleOf(fieldsOf(typeOf(types, node))[each.field] ?? {}, labelOf(each.field)), each),
                )}
              </Stack>
            ))}
            {!chosen && general.map((each) => draw(labelOf(each.field), each))}
            {!listed.length && (chosen || !general.length) && (
              <Text size="sm" c="dimmed">
                {t("No parameter differs.", "달라진 매개변수가 없습니다.")}
              </Text>
            )}
          </Stack>
          {restorable && (
            <Button m="sm" style={{ flex: "none" }} onClick={() => restore(editor, title, other)}>
              {t(`Restore ${title}`, `${title} 복원`)}
            </Button>
          )}
        </div>
      </div>
    </Modal>
  );
}
