import { Button, Stack, Text } from "@mantine/core";
import { Suspense, useMemo } from "react";
import { problemText } from "@/api/client";
import type { Problem } from "@/api/types";
import { isShown, withDefaults } from "@/form/schema";
import { SchemaForm } from "@/form/SchemaForm";
import { fieldsOf, typeOf, type GraphNode } from "@/graph/document";
import { t, tx } from "@/i18n";
import { contributed, type NodePanel } from "@/plugins";
import { ErrorAlert } from "@/ui/states";
import { useEditor, useEditorState } from "../store/editor";
import { JoinRule } from "./JoinRule";

function Panels({ node, place }: { node: GraphNode; place: NodePanel["place"] }) {
  const editor = useEditor();
  const sample = useEditorState((state) => state.samples[node.id]);
  return contributed("nodePanels")
    .filter((each) => each.place === place && each.types.includes(node.type))
    .map((each, index) => (
      <Suspense key={index}>
        <each.panel
          workflowId={editor.id}
          node={node}
          sample={sample}
          setParams={(changes) => editor.setParams(node.id, changes)}
          run={() => editor.runNode(node.id)}
        />
      </Suspense>
    ));
}

/** Those found before the run, and the one that its last run failed with, until it is edited. */
function useProblems(id: string): Problem[] {
  const validation = useEditorState((state) => state.validation);
  const sample = useEditorState((state) => state.samples[id]);
  return useMemo(() => {
    const failure = sample?.stale ? undefined : sample?.step.error;
    return [...validation.problems.filter(({ node }) => node === id), ...(failure?.field ? [failure] : [])];
  }, [id, validation, sample]);
}

export function Parameters({ node }: { node: GraphNode }) {
  const editor = useEditor();
  const type = useEditorState((state) => typeOf(state.types, node));
  const problems = useProblems(node.id);
  const fields = fieldsOf(type);
  const values = withDefaults({ properties: fields }, node.params);
  const general = problems.filter(({ field }) => {
    const schema = fields[field?.split(".")[0] ?? ""];
    return !schema || !isShown(schema, values);
  });
  const unknown = type ? Object.keys(node.params).filter((name) => !fields[name]) : [];

  function change(next: Record<string, unknown>) {
    const names = Object.keys({ ...node.params, ...next }).filter((name) => next[name] !== node.params[name]);
    if (names.length) editor.setParams(node.id, Object.fromEntries(names.map((name) => [name, next[name]])));
  }

  return (
    <Stack gap={14}>
      <Text size="xs" c="dimmed">
        {type && tx(type.description)}
      </Text>
      {general.map((problem, index) => (
        <ErrorAlert key={index} error={problemText(problem)} />
      ))}
      {unknown.map((name) => (
        <Button key={name} size="xs" variant="default" onClick={() => editor.setParams(node.id, { [name]: undefined })}>
          {t(`Remove “${name}”`, `“${name}” 지우기`)}
        </Button>
      ))}
      {general.some(({ field }) => field === "join") && <JoinRule node={node} />}
      <Panels node={node} place="above" />
      <div className="inspector-form">
        {type && <SchemaForm schema={type.params} value={node.params} onChange={change} problems={problems} />}
      </div>
      <Panels node={node} place="below" />
    </Stack>
  );
}
