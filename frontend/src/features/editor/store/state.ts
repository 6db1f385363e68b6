import { createStore, type StoreApi } from "zustand";
import type { Sample, Validation, Workflow, WorkflowSummary } from "@/api/types";
import type { Placement } from "@/graph/adding";
import { edgeId, findNode, noteKey, type NodeTypes, type WorkflowDocument } from "@/graph/document";
import { openDocument } from "@/graph/open";

/** `conflict`: someone else saved first. `refused`: the server will not take the draft as it is. */
export type SaveState = "saved" | "saving" | "offline" | "conflict" | "refused";

export interface RunRequest {
  until?: string;
  force?: string[];
  reuse?: boolean;
}

export type Dialog =
  | { kind: "add"; where: Placement }
  | { kind: "inputs"; request: RunRequest }
  | { kind: "compare"; title: string; other: WorkflowDocument; restore?: boolean }
  | { kind: "find" | "shortcuts" | "publish" };

export interface EditorState {
  workflow: WorkflowSummary;
  types: NodeTypes;
  document: WorkflowDocument;
  past: WorkflowDocument[];
  future: WorkflowDocument[];
  /** What the server holds, and its revision. */
  saved: WorkflowDocument;
  revision: number;
  saveState: SaveState;
  saveError?: string;
  validation: Validation;
  pins: Record<string, unknown>;
  samples: Record<string, Sample | undefined>;
  /** Keys of nodes, edges and notes. */
  selected: string[];
  /** The node in the inspector. */
  inspected?: string;
  /** A side panel, shown instead of the inspector. */
  panel?: string;
  dialog?: Dialog;
  reveal?: { id: string };
  runId?: string;
  starting: boolean;
}

export type EditorStore = StoreApi<EditorState>;

export function createEditorStore(workflow: Workflow, types: NodeTypes): EditorStore {
  const { revision, validation, pins } = workflow;
  const document = openDocument(workflow.document, types);
  const loaded = { workflow, types, document, saved: document, revision, validation, pins };
  return createStore<EditorState>(() => ({
    ...loaded,
    past: [],
    future: [],
    samples: {},
    selected: [],
    saveState: "saved",
    starting: false,
  }));
}

const UNDO_DEPTH = 200;
const SAME_EDIT_MS = 1200;

/** Changing the draft, with undo. */
export function draftHistory(store: EditorStore) {
  let last = { key: "", at: 0 };

  function show(document: WorkflowDocument, past: WorkflowDocument[], future: WorkflowDocument[]) {
    const { selected, inspected } = store.getState();
    const keys = new Set([
      ...document.nodes.map(({ id }) => id),
      ...document.edges.map(edgeId),
      ...document.notes.map(noteKey),
    ]);
    store.setState({
      document,
      past,
      future,
      selected: selected.every((key) => keys.has(key)) ? selected : selected.filter((key) => keys.has(key)),
      inspected: findNode(document, inspected)?.id,
    });
  }

  return {
    /** Edits with the same `key` that follow closely, as typing does, are undone together. */
    edit(change: (document: WorkflowDocument) => WorkflowDocument, key = "") {
      const { document, past } = store.getState();
      const next = change(document);
      if (next === document) return;
      const goesOn = key !== "" && key === last.key && Date.now() - last.at < SAME_EDIT_MS;
      last = { key, at: Date.now() };
      show(next, goesOn ? past : [...past.slice(-UNDO_DEPTH), document], []);
    },
    undo() {
      const { document, past, future } = store.getState();
      last.key = "";
      if (past.length) show(past.at(-1)!, past.slice(0, -1), [document, ...future]);
    },
    redo() {
      const { document, past, future } = store.getState();
      last.key = "";
      if (future.length) show(future[0], [...past, document], future.slice(1));
    },
  };
}
