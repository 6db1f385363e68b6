import {
  edgeId,
  findNode,
  isLoop,
  noteKey,
  type Graph,
  type GraphEdge,
  type GraphNode,
  type NodeTypes,
  type Note,
  type Point,
  type WorkflowDocument,
} from "./document";
import { CARD, makeRoom, measureAbsolute, overlap, shifted, withinLoop } from "./geometry";
import { withReferences } from "./references";
import { outsideIn, withContents } from "./topology";

/** Always numbered, so that it is no keyword of expressions or SQL. */
export function freshId(stem: string, taken: { has(id: string): boolean }): string {
  const base = stem.replace(/\d+$/, "").slice(0, 56) || "node";
  let number = 1;
  while (taken.has(base + number)) number++;
  return base + number;
}

export function changeNode(document: WorkflowDocument, id: string, changes: Partial<GraphNode>): WorkflowDocument {
  return { ...document, nodes: document.nodes.map((node) => (node.id === id ? { ...node, ...changes } : node)) };
}

export function changeNote(document: WorkflowDocument, id: string, changes: Partial<Note>): WorkflowDocument {
  return { ...document, notes: document.notes.map((note) => (note.id === id ? { ...note, ...changes } : note)) };
}

export function connect(document: WorkflowDocument, edge: GraphEdge): WorkflowDocument {
  if (document.edges.some((other) => edgeId(other) === edgeId(edge))) return document;
  return { ...document, edges: [...document.edges, edge] };
}

/** `keys` are of nodes, edges and notes. A loop takes its body with it. */
export function remove(document: WorkflowDocument, keys: Iterable<string>): WorkflowDocument {
  const gone = withContents(document, keys);
  return {
    ...document,
    nodes: document.nodes.filter((node) => !gone.has(node.id)),
    edges: document.edges.filter((edge) => !gone.has(edge.from) && !gone.has(edge.to) && !gone.has(edgeId(edge))),
    notes: document.notes.filter((note) => !gone.has(noteKey(note))),
  };
}

/** The graph with some ids changed, wherever they are named. */
export function renameIds<G extends Graph>(graph: G, types: NodeTypes, renamed: ReadonlyMap<string, string>): G {
  const follow = (id: string) => renamed.get(id) ?? id;
  return {
    ...graph,
    nodes: graph.nodes.map((node) => ({
      ...withReferences(node, types, renamed),
      id: follow(node.id),
      parent: node.parent && follow(node.parent),
    })),
    edges: graph.edges.map((edge) => ({ ...edge, from: follow(edge.from), to: follow(edge.to) })),
  };
}

export function fitsInLoop(type: string): boolean {
  return type !== "start" && type !== "output";
}

/** The innermost loop at a point of the canvas. A node leaves its own loop, `sticky`, only when well clear of it. */
export function loopAt(graph: Graph, types: NodeTypes, point: Point, except?: Set<string>, sticky?: string | null) {
  const boxes = measureAbsolute(graph, types);
  return outsideIn(graph.nodes).findLast(
    (node) =>
      isLoop(types, node) &&
      !except?.has(node.id) &&
      overlap({ ...point, width: 0, height: 0 }, boxes.get(node.id)!, node.id === sticky ? 90 : 0),
  );
}

/** Put nodes into a loop, or out of all loops, at given places within it. Wires that would cross its border go. */
export function reparent(
  document: WorkflowDocument,
  types: NodeTypes,
  places: Map<string, { parent?: string; position: Point }>,
): WorkflowDocument {
  const nodes = document.nodes.map((node) => {
    const place = places.get(node.id);
    if (!place) return node;
    return { ...node, parent: place.parent, position: place.parent ? withinLoop(place.position) : place.position };
  });
  const parents = new Map(nodes.map((node) => [node.id, node.parent ?? null]));
  const crosses = (edge: GraphEdge) =>
    (places.has(edge.from) || places.has(edge.to)) && parents.get(edge.from) !== parents.get(edge.to);
  const edges = document.edges.some(crosses) ? document.edges.filter((edge) => !crosses(edge)) : document.edges;
  return { ...document, edges, nodes: makeRoom(document, { nodes, edges }, types) };
}

/** Positions are relative to each node's present container. A node dropped on a loop goes into it. */
export function move(document: WorkflowDocument, types: NodeTypes, moved: Map<string, Point>): WorkflowDocument {
  const boxes = measureAbsolute(document, types);
  const origin = (id?: string | null) => (id ? boxes.get(id)! : { x: 0, y: 0 });
  const moving = withContents(document, moved.keys());
  const places = new Map<string, { parent?: string; position: Point }>();
  for (const [id, position] of moved) {
    const node = findNode(document, id);
    if (!node) continue;
    const absolute = shifted(position, origin(node.parent));
    const middle = shifted(absolute, { x: CARD.width / 2, y: CARD.height / 2 });
    const parent = fitsInLoop(node.type) ? loopAt(document, types, middle, moving, node.parent)?.id : undefined;
    places.set(id, { parent, position: shifted(absolute, origin(parent), -1) });
  }
  const notes = document.notes.map((note) =>
    moved.has(noteKey(note)) ? { ...note, position: moved.get(noteKey(note))! } : note,
  );
  return { ...reparent(document, types, places), notes };
}

/** A switch's ports are named by its cases, so a wire follows the case whose name is edited. */
export function changeParams(document: WorkflowDocument, id: string, params: GraphNode["params"]): WorkflowDocument {
  const names = ({ classes, cases = classes }: GraphNode["params"]) =>
    Array.isArray(cases) ? cases.map((each) => each?.name ?? "") : [];
  const [before, after] = [names(findNode(document, id)!.params), names(params)];
  const index = before.findIndex((name) => !after.includes(name));
  const changed = changeNode(document, id, { params });
  if (index < 0 || before.length !== after.length || before.includes(after[index])) return changed;
  const follow = (edge: GraphEdge) =>
    edge.from === id && edge.port === before[index] ? { ...edge, port: after[index] } : edge;
  return { ...changed, edges: document.edges.map(follow) };
}
