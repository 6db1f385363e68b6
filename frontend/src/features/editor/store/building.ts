import { upload } from "@/api/client";
import type { NodeType } from "@/api/types";
import { withKey } from "@/form/schema";
import { addNode, type Placement } from "@/graph/adding";
import { extract, paste } from "@/graph/clipboard";
import {
  findNode,
  noteKey,
  typeOf,
  type GraphEdge,
  type Note,
  type Point,
  type WorkflowDocument,
} from "@/graph/document";
import * as edits from "@/graph/edits";
import { CARD, freeSpot, GAP, measure, NOTE } from "@/graph/geometry";
import { layOut } from "@/graph/layout";
import { readerFor } from "@/graph/readers";
import { rejoin } from "@/graph/rejoin";
import { t } from "@/i18n";
import { notify, whileWorking } from "@/ui/notify";
import type { draftHistory, EditorStore } from "./state";

/** What the canvas, the keyboard and the inspector do to the graph. */
export function building(store: EditorStore, { edit }: ReturnType<typeof draftHistory>) {
  const state = store.getState;

  function open(id: string | null) {
    if (!id) return store.setState({ inspected: undefined });
    store.setState({ inspected: id, selected: [id], panel: undefined, reveal: { id } });
  }

  function add(type: NodeType, where: Placement, params?: Record<string, unknown>, title?: string): string {
    const { document, id } = addNode(state().document, state().types, type, where, params);
    edit(() => (title ? edits.changeNode(document, id, { title }) : document));
    open(id);
    return id;
  }

  function insert(copied: WorkflowDocument, at?: Point) {
    const { document, keys } = paste(state().document, state().types, copied, at);
    if (!keys.length) return;
    edit(() => document);
    store.setState({ selected: keys, inspected: undefined, reveal: { id: keys[0] } });
  }

  const selection = () => extract(state().document, state().types, state().selected);

  return {
    open,
    add,
    insert,
    selection,
    duplicate: () => insert(selection()),
    search: (where: Placement) => store.setState({ dialog: { kind: "add", where } }),
    connect: (edge: GraphEdge) =>
      edit((document) => {
        const wired = edits.connect(document, edge);
        return wired === document ? document : rejoin(wired, state().types, edge);
      }),
    remove: (keys: string[]) => edit((document) => (keys.length ? edits.remove(document, keys) : document)),
    layOut: () => edit((document) => ({ ...document, nodes: layOut(document, state().types) })),
    changeNote: (id: string, changes: Partial<Note>) => edit((d) => edits.changeNote(d, id, changes), `note ${id}`),

    move(positions: Map<string, Point>) {
      const wires = state().document.edges.length;
      edit((document) => edits.move(document, state().types, positions), `move ${[...positions.keys()]}`);
      if (state().document.edges.length === wires) return;
      notify(t("Wires that would cross the loop's border were removed.", "반복의 경계를 넘는 연결선을 지웠습니다."));
    },

    setParams(id: string, changes: Record<string, unknown>) {
      const node = findNode(state().document, id);
      if (!node) return;
      const params = Object.entries(changes).reduce((all, [name, value]) => withKey(all, name, value), node.params);
      edit((document) => edits.changeParams(document, id, params), `params ${id} ${Object.keys(changes)}`);
    },

    addNote(at: Point) {
      const { document, types } = state();
      const id = edits.freshId("note", new Set(document.notes.map((note) => note.id)));
      const note = { id, text: "", position: freeSpot({ ...at, ...NOTE }, [...measure(document, types).values()]) };
      edit(() => ({ ...document, notes: [...document.notes, note] }));
      store.setState({ selected: [noteKey(note)] });
    },

    /** Put a named file before a node, and have the node read that. */
    readNamedFile(reader: string, name: string) {
      const { document: before, types } = state();
      const edge = before.edges.find(({ to }) => to === reader);
      const where: Placement = edge ? { edge } : { end: { node: reader, side: "in" } };
      const type = typeOf(types, { type: "file.named" })!;
      const { document, id } = addNode(before, types, type, where, { name });
      const params = { ...findNode(document, reader)!.params, file: `{{ ${id}.file }}` };
      edit(() => edits.changeNode(document, reader, { params, title: name }));
    },

    /** Upload a file and add the node that reads it. Returns that node's id. */
    async addReader(file: File, at?: Point): Promise<string> {
      const type = readerFor(file.name, state().types);
      const stored = await whileWorking(t(`Uploading ${file.name}`, `${file.name} 올리는 중`), upload(file));
      const start = state().document.nodes.find((node) => node.type === "start");
      const end = start && { node: start.id, side: "out" as const };
      // Wires run from left to right, also to a file that was dropped on Start or before it.
      const spot = at && start ? { ...at, x: Math.max(at.x, start.position.x + CARD.width + GAP.x) } : at;
      return add(type, { end, at: spot }, { file: stored.id }, file.name.slice(0, 200));
    },
  };
}
