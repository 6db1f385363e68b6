import { isLoop, typeOf, type Graph, type GraphNode, type NodeTypes, type Point, type Size } from "./document";
import { groupBy, outsideIn } from "./topology";

export const CARD: Size = { width: 148, height: 58 };
export const GAP: Point = { x: 64, y: 48 };
/** Where the body begins within a loop. */
export const LOOP_INSET: Point = { x: 28, y: 72 };
const LOOP_MARGIN: Point = { x: 52, y: 40 };
export const NOTE: Size = { width: 220, height: 120 };

export type Box = Point & Size;

/** The room to leave on a node's right. Several ports have names to show there. */
export function gapAfter(types: NodeTypes, node: GraphNode): number {
  const type = typeOf(types, node);
  return type && (type.ports.length > 1 || Array.isArray(node.params.cases)) ? GAP.x + 44 : GAP.x;
}

/** A loop is as large as what it holds. */
export function loopSize(contents: Box[]): Size {
  const boxes = [{ ...LOOP_INSET, ...CARD }, ...contents];
  return {
    width: Math.max(...boxes.map((box) => box.x + box.width)) + LOOP_MARGIN.x,
    height: Math.max(...boxes.map((box) => box.y + box.height)) + LOOP_MARGIN.y,
  };
}

/** Each node's box, relative to its container. */
export function measure(graph: Graph, types: NodeTypes): Map<string, Box> {
  const children = groupBy(graph.nodes, (node) => node.parent);
  const boxes = new Map<string, Box>();
  for (const node of outsideIn(graph.nodes).reverse()) {
    const contents = children.get(node.id)?.map((child) => boxes.get(child.id)!);
    boxes.set(node.id, { ...node.position, ...(contents || isLoop(types, node) ? loopSize(contents ?? []) : CARD) });
  }
  return boxes;
}

/** Each node's box on the canvas. */
export function measureAbsolute(graph: Graph, types: NodeTypes): Map<string, Box> {
  const boxes = measure(graph, types);
  for (const node of outsideIn(graph.nodes)) {
    if (node.parent) boxes.set(node.id, shifted(boxes.get(node.id)!, boxes.get(node.parent)!));
  }
  return boxes;
}

export function shifted<T extends Point>(point: T, by: Point, times = 1): T {
  return { ...point, x: point.x + by.x * times, y: point.y + by.y * times };
}

export function overlap(a: Box, b: Box, margin = 0): boolean {
  return (
    a.x < b.x + b.width + margin &&
    b.x < a.x + a.width + margin &&
    a.y < b.y + b.height + margin &&
    b.y < a.y + a.height + margin
  );
}

/** The first place at or below `wanted` that covers none of `taken`. */
export function freeSpot(wanted: Box, taken: Box[]): Point {
  let { y } = wanted;
  for (const box of taken.toSorted((a, b) => a.y - b.y)) {
    if (overlap({ ...wanted, y }, box, 24)) y = box.y + box.height + GAP.y;
  }
  return { x: Math.round(wanted.x), y: Math.round(y) };
}

export function withinLoop(position: Point): Point {
  return { x: Math.max(position.x, LOOP_INSET.x), y: Math.max(position.y, LOOP_INSET.y) };
}

/** Move aside the neighbours of each loop that an edit has made larger. */
export function makeRoom(before: Graph, after: Graph, types: NodeTypes): GraphNode[] {
  const earlier = measure(before, types);
  let { nodes } = after;
  for (const loop of outsideIn(nodes).reverse()) {
    const old = earlier.get(loop.id);
    if (!old || !isLoop(types, loop)) continue;
    const grown = measure({ ...after, nodes }, types).get(loop.id)!;
    const [wider, taller] = [grown.width - old.width, grown.height - old.height];
    nodes = nodes.map((node) => {
      const { x, y } = node.position;
      if (node.id === loop.id || (node.parent ?? null) !== (loop.parent ?? null)) return node;
      if (wider > 0 && x >= grown.x + old.width) return { ...node, position: { x: x + wider, y } };
      const below = y >= grown.y + old.height && x + CARD.width > grown.x;
      return taller > 0 && below ? { ...node, position: { x, y: y + taller } } : node;
    });
  }
  return nodes;
}
