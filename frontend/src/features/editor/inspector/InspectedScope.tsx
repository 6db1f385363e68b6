import { useMemo, type ReactNode } from "react";
import { useShallow } from "zustand/shallow";
import { api } from "@/api/client";
import { hasEnded } from "@/api/types";
import { NodeScopeContext, type NodeScope } from "@/form/scope";
import { findNode, type GraphNode } from "@/graph/document";
import { loopsAround } from "@/graph/topology";
import { useActiveRun } from "../RunButton";
import { useEditor, useEditorState, type Editor } from "../store/editor";
import { sourcesOf, tableFor } from "./upstream";

function whenIdle({ live }: Editor): Promise<void> {
  return new Promise((resolve) => {
    const check = () => {
      const { run } = live.getState();
      if (run && !hasEnded(run.status)) return;
      stop();
      resolve();
    };
    const stop = live.subscribe(check);
    check();
  });
}

/** Each wire's source in turn, since a run goes up to one node. */
async function runUpstream(editor: Editor, node: GraphNode) {
  const { document } = editor.store.getState();
  const { id } = loopsAround(document, node).at(-1) ?? node;
  for (const source of new Set(document.edges.filter((edge) => edge.to === id).map((edge) => edge.from))) {
    await editor.runUntil(source);
    await whenIdle(editor);
  }
}

/** Tells the forms within it what the inspected node can use. */
export function InspectedScope({ children }: { children: ReactNode }) {
  const editor = useEditor();
  const node = useEditorState(({ document, inspected }) => findNode(document, inspected));
  const known = useEditorState(
    useShallow(({ document, types, validation, samples, pins }) => ({ document, types, validation, samples, pins })),
  );
  const upstreamIsRunning = useActiveRun() !== undefined;

  const scope = useMemo((): NodeScope | null => {
    if (!node) return null;
    const sources = sourcesOf(known, node);
    return {
      workflowId: editor.id,
      nodeId: node.id,
      params: node.params,
      sources,
      table: (from) => tableFor(known, node, sources, from),
      async preview(value) {
        await editor.flush();
        return api.post(`/workflows/${editor.id}/preview`, { node: node.id, value });
      },
      runUpstream: () => void runUpstream(editor, node),
      upstreamIsRunning,
    };
  }, [editor, known, node, upstreamIsRunning]);

  return <NodeScopeContext value={scope}>{children}</NodeScopeContext>;
}
