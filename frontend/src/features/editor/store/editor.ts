import { createContext, useContext } from "react";
import { useStore } from "zustand";
import { api } from "@/api/client";
import type { Workflow } from "@/api/types";
import { isSameDocument } from "@/graph/compare";
import type { NodeTypes, Point, WorkflowDocument } from "@/graph/document";
import { notifyError } from "@/ui/notify";
import { autosave } from "./autosave";
import { backupFor } from "./backup";
import { building } from "./building";
import { running } from "./running";
import { createEditorStore, draftHistory, type Dialog, type EditorState } from "./state";

/** False for an edit that only moves or retitles. */
function changesResults(now: WorkflowDocument, before: WorkflowDocument): boolean {
  const differs = now.nodes.some(
    ({ params, join }, at) => params !== before.nodes[at]?.params || join !== before.nodes[at].join,
  );
  return differs || now.edges !== before.edges;
}

function createEditor(workflow: Workflow, types: NodeTypes, userId: number) {
  const store = createEditorStore(workflow, types);
  const backup = backupFor(userId, workflow.id);
  const history = draftHistory(store);
  const saver = autosave(store, backup);
  const builder = building(store, history);
  const runner = running(store, userId, saver.save, builder.open);

  const left = backup.recover();
  if (left && isSameDocument(left.document, store.getState().document)) backup.drop();
  else if (left) {
    // Saved against the revision it was made on, so that it cannot overwrite what came since.
    store.setState({ revision: left.revision });
    history.edit(() => left.document);
  }

  store.subscribe(({ saved, samples }, before) => {
    if (saved !== before.saved && Object.keys(samples).length && changesResults(saved, before.saved))
      void runner.refreshSamples();
  });

  return {
    id: workflow.id,
    store,
    ...history,
    ...saver,
    ...builder,
    ...runner,
    show: (dialog?: Dialog) => store.setState({ dialog }),
    async dropFiles(files: File[], at?: Point) {
      try {
        const ids = [];
        for (const file of files) ids.push(await builder.addReader(file, at));
        if (ids.length) await runner.runUntil(ids.at(-1)!);
      } catch (error) {
        notifyError(error);
      }
    },
    /** What may change without an edit: what is published, and whether the connections that it names are there. */
    async refreshWorkflow() {
      const stored = await api.get<Workflow>(`/workflows/${workflow.id}`);
      const { validation } = stored.revision === store.getState().revision ? stored : store.getState();
      store.setState({ workflow: stored, validation });
    },
  };
}

export type Editor = ReturnType<typeof createEditor>;

/** Editors stay for the life of the page, so that leaving one loses neither its pending save nor its undo history. */
const editors = new Map<string, Editor>();

export async function openEditor(id: string, types: Promise<NodeTypes>, userId: number): Promise<Editor> {
  const earlier = editors.get(id);
  await earlier?.flush();
  const workflow = await api.get<Workflow>(`/workflows/${id}`);
  if (earlier && (earlier.isDirty() || earlier.store.getState().revision === workflow.revision)) {
    const { pins, validation } = workflow;
    earlier.store.setState({ workflow, pins, validation, dialog: undefined, reveal: undefined });
    return earlier;
  }
  editors.set(id, createEditor(workflow, await types, userId));
  return editors.get(id)!;
}

const unsaved = () => [...editors.values()].filter((editor) => editor.isDirty());

window.addEventListener("beforeunload", (event) => {
  for (const editor of unsaved()) {
    editor.keepLocally();
    void editor.flush();
    // Colleagues and schedules would not see edits that only this browser holds.
    event.preventDefault();
  }
});
document.addEventListener("visibilitychange", () => unsaved().forEach((editor) => editor.keepLocally()));

export const EditorContext = createContext<Editor>(null!);

export function useEditor(): Editor {
  return useContext(EditorContext);
}

export function useEditorState<T>(select: (state: EditorState) => T): T {
  return useStore(useEditor().store, select);
}
