import { isRecord, parseJson } from "@/api/json";
import type { Schemas } from "@/api/types";
import { noteKey, type NodeTypes, type Point, type WorkflowDocument } from "./document";
import { changeNode, freshId, renameIds } from "./edits";
import { freeSpot, measure, measureAbsolute, NOTE, shifted } from "./geometry";
import { startInputs } from "./inputs";
import { openDocument } from "./open";
import { withContents } from "./topology";

/** The selection as a workflow file of its own. */
export function extract(document: WorkflowDocument, types: NodeTypes, keys: Iterable<string>): WorkflowDocument {
  const chosen = withContents(document, keys);
  const boxes = measureAbsolute(document, types);
  const nodes = document.nodes
    .filter((node) => chosen.has(node.id))
    .map((node) => {
      const { x, y } = boxes.get(node.id)!;
      return !node.parent || chosen.has(node.parent) ? node : { ...node, parent: undefined, position: { x, y } };
    });
  const edges = document.edges.filter((edge) => chosen.has(edge.from) && chosen.has(edge.to));
  const notes = document.notes.filter((note) => chosen.has(noteKey(note)));
  return { format: 1, name: document.name, description: "", nodes, edges, notes, settings: {}, tests: [] };
}

/** Undefined unless the text is a workflow file. */
export function readPasted(text: string, types: NodeTypes): WorkflowDocument | undefined {
  try {
    const file = parseJson<Schemas["Document"]>(text);
    const named = file.nodes?.every((node) => typeof node.id === "string" && typeof node.type === "string");
    return isRecord(file) && named ? openDocument(file, types) : undefined;
  } catch {
    return undefined;
  }
}

/** Add copies at a free place near `at`. Ids that are taken change, and references follow. */
export function paste(document: WorkflowDocument, types: NodeTypes, copied: WorkflowDocument, at?: Point) {
  const start = document.nodes.find((node) => node.type === "start");
  const present = new Set(document.nodes.map((node) => node.id));
  const taken = new Set([...present, ...copied.nodes.map((node) => node.id)]);
  const renamed = new Map<string, string>();
  for (const node of copied.nodes) {
    if (start && node.type === "start") renamed.set(node.id, start.id);
    else if (present.has(node.id)) renamed.set(node.id, freshId(node.id, taken));
    taken.add(renamed.get(node.id) ?? node.id);
  }
  const { nodes: followed, edges } = renameIds(copied, types, renamed);
  const nodes = followed.filter((node) => node.id !== start?.id);

  // A workflow has one start node, so a second one gives its inputs to the first.
  const own = startInputs(document);
  const lacking = startInputs(copied).filter((input) => !own.some(({ name }) => name === input.name));
  if (start && lacking.length) {
    document = changeNode(document, start.id, { params: { ...start.params, inputs: [...own, ...lacking] } });
  }

  const topBoxes = (graph: WorkflowDocument) => {
    const boxes = measure(graph, types);
    return graph.nodes.filter((node) => !node.parent).map((node) => boxes.get(node.id)!);
  };
  const boxes = [...topBoxes({ ...copied, nodes }), ...copied.notes.map((note) => ({ ...note.position, ...NOTE }))];
  const corner = { x: Math.min(...boxes.map((box) => box.x)), y: Math.min(...boxes.map((box) => box.y)) };
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - corner.x;
  const height = Math.max(...boxes.map((box) => box.y + box.height)) - corner.y;
  const offset = shifted(freeSpot({ ...(at ?? corner), width, height }, topBoxes(document)), corner, -1);

  const noteIds = new Set(document.notes.map((note) => note.id));
  const notes = copied.notes.map((note) => {
    const id = freshId("note", noteIds);
    noteIds.add(id);
    return { ...note, id, position: shifted(note.position, offset) };
  });
  const placed = nodes.map((node) => (node.parent ? node : { ...node, position: shifted(node.position, offset) }));
  return {
    document: {
      ...document,
      nodes: [...document.nodes, ...placed],
      edges: [...document.edges, ...edges],
      notes: [...document.notes, ...notes],
    },
    keys: [...nodes.filter((node) => !node.parent).map((node) => node.id), ...notes.map(noteKey)],
  };
}
