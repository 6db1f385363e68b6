import { Group, NumberInput, Select, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { isLoop, nodeTitle, type GraphNode } from "@/graph/document";
import { fitsInLoop, renameIds, reparent } from "@/graph/edits";
import { CARD, freeSpot, LOOP_INSET, measure } from "@/graph/geometry";
import { isName } from "@/graph/references";
import { withContents } from "@/graph/topology";
import { t } from "@/i18n";
import { isComposing } from "@/ui/keys";
import { useEditor, useEditorState } from "../store/editor";
import { JoinRule, useChange } from "./JoinRule";
import { Wires } from "./Wires";

function NodeId({ node }: { node: GraphNode }) {
  const editor = useEditor();
  const { document, types } = editor.store.getState();
  const [id, setId] = useState(node.id);
  const isTaken = document.nodes.some((other) => other.id === id);
  const error =
    id !== node.id &&
    ((isTaken && t("Another node has this id.", "다른 노드가 쓰는 ID입니다.")) ||
      (!isName(id) &&
        t("Use letters, digits and _, and no reserved word.", "글자, 숫자, _만 쓰고 예약어는 피하세요.")));

  function rename() {
    if (error || id === node.id) return;
    editor.edit((current) => renameIds(current, types, new Map([[node.id, id]])));
    editor.open(id);
  }

  return (
    <TextInput
      label="ID"
      description={t(
        "Its name in expressions and SQL. They follow when you change it.",
        "수식과 SQL에서 쓰는 이름입니다. 바꾸면 참조도 함께 바뀝니다.",
      )}
      maxLength={64}
      value={id}
      error={error}
      onChange={(event) => setId(event.currentTarget.value)}
      onBlur={rename}
      onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && event.currentTarget.blur()}
    />
  );
}

function Container({ node }: { node: GraphNode }) {
  const editor = useEditor();
  const document = useEditorState((state) => state.document);
  const { types } = editor.store.getState();
  const own = withContents(document, [node.id]);
  const loops = document.nodes.filter((other) => isLoop(types, other) && !own.has(other.id));
  if (!loops.length || !fitsInLoop(node.type)) return null;

  function moveInto(parent: string | undefined) {
    const boxes = measure(document, types);
    const siblings = document.nodes
      .filter((other) => (other.parent ?? undefined) === parent)
      .map(({ id }) => boxes.get(id)!);
    const position = freeSpot({ ...(parent ? LOOP_INSET : boxes.get(node.parent!)!), ...CARD }, siblings);
    editor.edit(() => reparent(document, types, new Map([[node.id, { parent, position }]])));
    editor.open(node.id);
  }

  return (
    <Select
      label={t("Inside the loop", "속한 반복")}
      placeholder={t("None", "없음")}
      clearable
      data={loops.map((loop) => ({ value: loop.id, label: `${nodeTitle(types, loop)} (${loop.id})` }))}
      value={node.parent ?? null}
      onChange={(parent) => moveInto(parent ?? undefined)}
    />
  );
}

const BOUNDED = { clampBehavior: "strict", hideControls: true, allowNegative: false } as const;
const given = (value: number | string) => (value === "" || Number.isNaN(Number(value)) ? undefined : Number(value));

export default function NodeSettings({ node }: { node: GraphNode }) {
  const change = useChange(node);
  const isUnsafe = useEditorState((state) => state.validation.nodes[node.id]?.effect === "unsafe");
  const retry = typeof node.retry === "number" ? { times: node.retry } : (node.retry ?? {});
  function setRetry(changes: { times?: number; delay?: number }) {
    const next = { ...retry, ...changes };
    change({ retry: next.times === undefined && next.delay === undefined ? undefined : next });
  }

  return (
    <Stack gap="md">
      <Wires node={node} />
      <JoinRule node={node} />
      <div>
        <Group grow align="flex-start">
          <NumberInput
            {...BOUNDED}
            label={t("Retries", "재시도 횟수")}
            placeholder="2"
            allowDecimal={false}
            max={10}
            value={retry.times ?? ""}
            onChange={(times) => setRetry({ times: given(times) })}
          />
          <NumberInput
            {...BOUNDED}
            label={t("First wait (s)", "첫 대기(초)")}
            placeholder="0.5"
            max={600}
            defaultValue={retry.delay ?? ""}
            onChange={(delay) => setRetry({ delay: given(delay) })}
          />
        </Group>
        <div className="field-help">
          {isUnsafe
            ? t(
                "This node changes something outside, so it is retried only when that surely did not happen.",
                "외부에 영향을 주는 노드라서 처리되지 않은 것이 확실할 때만 재시도합니다.",
              )
            : t(
                "Only passing failures, such as a busy server, are retried.",
                "서버 혼잡처럼 일시적인 오류만 재시도합니다.",
              )}
        </div>
      </div>
      <NumberInput
        {...BOUNDED}
        label={t("Time limit (s)", "제한 시간(초)")}
        placeholder={t("The node's own", "노드 기본값")}
        max={86_400}
        defaultValue={node.timeout ?? ""}
        onChange={(timeout) => change({ timeout: given(timeout) || undefined })}
      />
      <Container node={node} />
      <NodeId node={node} />
    </Stack>
  );
}
