import type { NodeType } from "@/api/types";
import {
  edgeId,
  fieldsOf,
  findNode,
  typeOf,
  type GraphEdge,
  type GraphNode,
  type NodeTypes,
  type Point,
  type WorkflowDocument,
} from "./document";
import { fitsInLoop, freshId, loopAt } from "./edits";
import {
  CARD,
  freeSpot,
  GAP,
  gapAfter,
  LOOP_INSET,
  loopSize,
  makeRoom,
  measure,
  measureAbsolute,
  shifted,
  withinLoop,
} from "./geometry";
import { startInputs } from "./inputs";
import { referenceTo } from "./references";
import { visibleFrom } from "./topology";
import { edgeBetween, type End } from "./wiring";

/** Where a new node goes: on a wire's loose end, on an edge, in a loop, or just at a point of the canvas. */
export interface Placement {
  end?: End;
  edge?: GraphEdge;
  loop?: string;
  at?: Point;
}

/** The node whose output the new one will receive. */
export function sourceOf(document: WorkflowDocument, { edge, end }: Placement): GraphNode | undefined {
  return findNode(document, edge?.from ?? (end?.side === "out" ? end.node : null));
}

export function containerOf(document: WorkflowDocument, types: NodeTypes, where: Placement): string | undefined {
  const neighbour = findNode(document, where.edge?.from ?? where.end?.node);
  if (neighbour) return neighbour.parent ?? undefined;
  return where.loop ?? (where.at && loopAt(document, types, where.at)?.id);
}

/** Parameters that follow from what the node is wired to, so that it often runs as it is. */
function startingParams(document: WorkflowDocument, types: NodeTypes, type: NodeType, source: GraphNode | undefined) {
  const params: Record<string, unknown> = {};
  if (!source) return params;
  const from = typeOf(types, source);
  const refer = (output: string) => `{{ ${referenceTo([source.id, output])} }}`;
  const outputs = Object.keys((from?.outputs?.properties as object | undefined) ?? {});
  const output = outputs.includes("chart") ? "chart" : (from?.gives ?? outputs[0]);
  const file = source.type === "start" && startInputs(document).find((input) => input.type === "file");
  for (const [name, field] of Object.entries(fieldsOf(type))) {
    const widget = field["x-ui"]?.widget;
    if (widget === "sql" && type.category === "tables" && from?.gives) params[name] = `select * from ${source.id}`;
    if (widget === "file" && file && name === "file") params[name] = refer(file.name);
    if (widget === "file" && name === "file" && source.type === "file.named") params[name] = refer("file");
  }
  if (type.type === "output" && output) params.values = { [output]: refer(output) };
  if (type.type === "email.send" && source.type === "table.write") params.attachments = [refer("file")];
  if (type.type === "for_each" && from?.gives) params.items = refer("table");
  // After a gate or a delivery no table comes down the wire, so the nearest one before it is named.
  if (type.takes && "table" in fieldsOf(type) && !from?.gives && !outputs.includes("table")) {
    const earlier = visibleFrom(document, source).find((node) => typeOf(types, node)?.gives);
    if (earlier) params.table = `{{ ${referenceTo([earlier.id, "table"])} }}`;
  }
  return params;
}

export function addNode(
  document: WorkflowDocument,
  types: NodeTypes,
  type: NodeType,
  where: Placement,
  params: Record<string, unknown> = {},
): { document: WorkflowDocument; id: string } {
  const taken = new Set(document.nodes.map((node) => node.id));
  const stem = type.type.split(".").at(-1)!.replace(/\W/g, "_");
  const id = stem === "start" && !taken.has(stem) ? stem : freshId(stem, taken);
  const parent = fitsInLoop(type.type) ? containerOf(document, types, where) : undefined;
  const source = sourceOf(document, where);
  const size = type.loop_fields.length ? loopSize([]) : CARD;
  const boxes = measure(document, types);
  const isSibling = (node: GraphNode) => (node.parent ?? undefined) === parent;

  let wanted = LOOP_INSET;
  if (where.at) wanted = parent ? shifted(where.at, measureAbsolute(document, types).get(parent)!, -1) : where.at;
  else if (source)
    wanted = shifted(source.position, { x: boxes.get(source.id)!.width + gapAfter(types, source), y: 0 });
  else if (where.end) wanted = shifted(boxes.get(where.end.node)!, { x: -size.width - GAP.x, y: 0 });
  if (parent) wanted = withinLoop(wanted);

  let { nodes, edges } = document;
  const input = { node: id, port: type.in_ports[0] };
  const output: End = { node: id, side: "out", port: type.ports[0] };
  if (where.edge) {
    const { from, port, to, to_port } = where.edge;
    const target = boxes.get(to)!;
    const short = wanted.x + size.width + GAP.x - target.x;
    const pushed = (node: GraphNode) => short > 0 && isSibling(node) && node.id !== from && node.position.x >= target.x;
    nodes = nodes.map((node) =>
      pushed(node) ? { ...node, position: shifted(node.position, { x: short, y: 0 }) } : node,
    );
    wanted = { x: wanted.x, y: target.y };
    edges = edges.flatMap((edge) =>
      edgeId(edge) === edgeId(where.edge!)
        ? [edgeBetween({ node: from, side: "out", port }, input), edgeBetween(output, { node: to, port: to_port })]
        : edge,
    );
  } else if (where.end) {
    edges = [...edges, edgeBetween(where.end, where.end.side === "out" ? input : output)];
  }

  const siblings = nodes.filter(isSibling).map((node) => ({ ...boxes.get(node.id)!, ...node.position }));
  const node: GraphNode = {
    id,
    type: type.type,
    ...(type.version > 1 && { version: type.version }),
    ...(parent && { parent }),
    params: { ...startingParams(document, types, type, source), ...params },
    position: freeSpot({ ...wanted, ...size }, siblings),
  };
  return { id, document: { ...document, edges, nodes: makeRoom(document, { nodes: [...nodes, node], edges }, types) } };
}
