import { Radio, Stack } from "@mantine/core";
import type { GraphNode } from "@/graph/document";
import { changeNode } from "@/graph/edits";
import { t } from "@/i18n";
import { useEditor } from "../store/editor";

export function useChange(node: GraphNode) {
  const editor = useEditor();
  return (changes: Partial<GraphNode>) =>
    editor.edit((document) => changeNode(document, node.id, changes), `${Object.keys(changes)} ${node.id}`);
}

export function JoinRule({ node }: { node: GraphNode }) {
  const change = useChange(node);
  return (
    <Radio.Group
      label={t("With several wires coming in, run", "들어오는 연결선이 여럿일 때")}
      value={node.join ?? null}
      onChange={(join) => change({ join: join as GraphNode["join"] })}
    >
      <Stack gap={6} mt={6}>
        <Radio value="all" label={t("only if all of them deliver", "모두 도착해야 실행")} />
        <Radio value="any" label={t("if any of them delivers (the default)", "하나라도 도착하면 실행(기본)")} />
      </Stack>
    </Radio.Group>
  );
}
