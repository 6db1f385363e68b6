import { isLoop, type Graph, type GraphEdge, type GraphNode, type NodeTypes } from "./document";
import { CARD, GAP, gapAfter, LOOP_INSET, loopSize, shifted, type Box } from "./geometry";
import { groupBy, outsideIn } from "./topology";

/** Each node goes one column after the last of its sources. */
function columnsOf(ids: string[], edges: GraphEdge[]): string[][] {
  const outgoing = groupBy(edges, (edge) => edge.from);
  const waiting = new Map([...groupBy(edges, (edge) => edge.to)].map(([id, incoming]) => [id, incoming.length]));
  const columns: string[][] = [];
  for (let column = ids.filter((id) => !waiting.has(id)); column.length;) {
    columns.push(column);
    column = column
      .flatMap((id) => outgoing.get(id) ?? [])
      .filter(({ to }) => waiting.set(to, waiting.get(to)! - 1).get(to) === 0)
      .map(({ to }) => to);
  }
  // An imported file may hold a cycle.
  return [...columns, ...ids.filter((id) => waiting.get(id)).map((id) => [id])];
}

function arrange(ids: string[], edges: GraphEdge[], boxes: Map<string, Box>, gaps: Map<string, number>): void {
  const incoming = groupBy(edges, (edge) => edge.to);
  const columns = columnsOf(ids, edges);
  const columnOf = new Map(columns.flatMap((column, index) => column.map((id) => [id, index])));
  const spanning = edges.filter((edge) => columnOf.get(edge.to)! - columnOf.get(edge.from)! > 1);
  let x = 0;
  columns.forEach((column, index) => {
    const wanted = column.map((id) => {
      const sources = incoming.get(id)?.map((edge) => boxes.get(edge.from)!.y) ?? [0];
      return { box: boxes.get(id)!, y: sources.reduce((sum, y) => sum + y) / sources.length };
    });
    let free = -Infinity;
    for (const { box, y } of wanted.sort((a, b) => a.y - b.y)) {
      Object.assign(box, { x, y: Math.max(y, free) });
      free = box.y + box.height + GAP.y;
    }
    // Stacking only pushed them down, so centre the column again; and step aside for an edge that passes by.
    let lift = wanted.reduce((sum, { box, y }) => sum + box.y - y, 0) / wanted.length;
    const isInTheWay = (edge: GraphEdge) =>
      columnOf.get(edge.from)! < index && index < columnOf.get(edge.to)! && boxes.get(edge.from)!.y === wanted[0].y;
    if (wanted.length === 1 && spanning.some(isInTheWay)) lift = -(CARD.height + GAP.y);
    for (const { box } of wanted) box.y = Math.round(box.y - lift);
    x += Math.max(...column.map((id) => boxes.get(id)!.width + gaps.get(id)!));
  });
}

/** Left to right, each loop's body first. */
export function layOut(graph: Graph, types: NodeTypes): GraphNode[] {
  const parents = new Map(graph.nodes.map((node) => [node.id, node.parent ?? null]));
  const members = groupBy(graph.nodes, (node) => node.parent ?? null);
  const amongSiblings = graph.edges.filter((edge) => parents.get(edge.from) === parents.get(edge.to));
  const edges = groupBy(amongSiblings, (edge) => parents.get(edge.from));
  const boxes = new Map<string, Box>(graph.nodes.map((node) => [node.id, { x: 0, y: 0, ...CARD }]));
  const gaps = new Map(graph.nodes.map((node) => [node.id, gapAfter(types, node)]));
  const loops = outsideIn(graph.nodes).filter((node) => members.has(node.id) || isLoop(types, node));

  for (const parent of [...loops.reverse().map((loop) => loop.id), null]) {
    const ids = members.get(parent)?.map((node) => node.id) ?? [];
    arrange(ids, edges.get(parent) ?? [], boxes, gaps);
    if (parent === null) break;
    const top = Math.min(...ids.map((id) => boxes.get(id)!.y));
    for (const id of ids) boxes.set(id, shifted(boxes.get(id)!, { x: LOOP_INSET.x, y: LOOP_INSET.y - top }));
    Object.assign(boxes.get(parent)!, loopSize(ids.map((id) => boxes.get(id)!)));
  }
  return graph.nodes.map((node) => ({ ...node, position: { x: boxes.get(node.id)!.x, y: boxes.get(node.id)!.y } }));
}
