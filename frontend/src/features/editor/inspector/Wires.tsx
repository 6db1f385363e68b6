import { Button, CloseButton, Group, Input, Select, Stack, Text } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";
import {
  edgeId,
  ERROR_PORT,
  findNode,
  nodeTitle,
  portOf,
  portTitle,
  typeOf,
  type GraphEdge,
  type GraphNode,
} from "@/graph/document";
import { edgeBetween, wiringFrom, type End } from "@/graph/wiring";
import { t } from "@/i18n";
import { useEditor, useEditorState } from "../store/editor";

/** Wiring without a pointer. */
export function Wires({ node }: { node: GraphNode }) {
  const editor = useEditor();
  const document = useEditorState((state) => state.document);
  const { types, validation } = editor.store.getState();
  const type = typeOf(types, node);
  const incoming = document.edges.filter((edge) => edge.to === node.id);

  function describe(edge: GraphEdge): string {
    const source = findNode(document, edge.from)!;
    const ports = [
      portTitle(typeOf(types, source), portOf(edge)),
      edge.to_port && `→ ${portTitle(type, edge.to_port)}`,
    ];
    return [`${nodeTitle(types, source)} (${source.id})`, ...ports].filter(Boolean).join(" ");
  }

  const rules = wiringFrom(document, types, { node: node.id, side: "in" });
  const ends = (type?.in_ports.length ? type.in_ports : [null]).map((port): End => ({
    node: node.id,
    side: "in",
    port,
  }));
  const possible = document.nodes
    .filter(({ id }) => !rules.refusal(id))
    .flatMap(({ id }) =>
      [...new Set([...(validation.nodes[id]?.ports ?? ["out"]), ERROR_PORT])].map((port) => ({ node: id, port })),
    )
    .flatMap((source) => ends.map((end) => edgeBetween(end, source)))
    .filter((edge) => !incoming.some((wired) => edgeId(wired) === edgeId(edge)));

  return (
    <Stack gap={6}>
      <Input.Label>{t("Wires coming in", "들어오는 연결선")}</Input.Label>
      {incoming.map((edge) => (
        <Group key={edgeId(edge)} gap={4} wrap="nowrap">
          <Text size="sm" flex={1} truncate>
            {describe(edge)}
          </Text>
          <CloseButton
            size="sm"
            aria-label={t(`Unwire ${describe(edge)}`, `${describe(edge)} 연결 끊기`)}
            onClick={() => editor.remove([edgeId(edge)])}
          />
        </Group>
      ))}
      <Select
        aria-label={t("Wire from", "연결할 노드")}
        placeholder={t("Wire from…", "연결할 노드…")}
        searchable
        selectFirstOptionOnChange
        limit={100}
        data={possible.map((edge) => ({ value: edgeId(edge), label: describe(edge) }))}
        value={null}
        onChange={(id) => id && editor.connect(possible.find((edge) => edgeId(edge) === id)!)}
      />
      <Button
        variant="subtle"
        size="compact-sm"
        leftSection={<IconAlertCircle size={14} />}
        style={{ alignSelf: "flex-start" }}
        onClick={() => editor.search({ end: { node: node.id, side: "out", port: ERROR_PORT } })}
      >
        {t("If it fails, go on to…", "실패하면 이어서 할 일…")}
      </Button>
    </Stack>
  );
}
