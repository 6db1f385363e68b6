import type { Graph, GraphNode } from "./document";

export function groupBy<T, K>(items: readonly T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** What the edges lead to from the given nodes, nearest first, beginning with those nodes. */
export function reach(graph: Graph, ids: Iterable<string>, direction: "upstream" | "downstream"): Set<string> {
  const [near, far] = direction === "upstream" ? (["to", "from"] as const) : (["from", "to"] as const);
  const edges = groupBy(graph.edges, (edge) => edge[near]);
  const found = new Set(ids);
  for (const id of found) for (const edge of edges.get(id) ?? []) found.add(edge[far]);
  return found;
}

/** The given nodes, and all that are inside them. */
export function withContents(graph: Graph, ids: Iterable<string>): Set<string> {
  const children = groupBy(graph.nodes, (node) => node.parent);
  const found = new Set(ids);
  for (const id of found) for (const child of children.get(id) ?? []) found.add(child.id);
  return found;
}

/** The loops around a node, innermost first. */
export function loopsAround(graph: Graph, node: GraphNode): GraphNode[] {
  const loops: GraphNode[] = [];
  for (let inner = node; inner.parent;) {
    const loop = graph.nodes.find(({ id }) => id === inner.parent);
    if (!loop || loops.includes(loop)) break;
    loops.push((inner = loop));
  }
  return loops;
}

/** What a node's expressions can name, nearest first: its ancestors, its loops, and their ancestors. */
export function visibleFrom(graph: Graph, node: GraphNode): GraphNode[] {
  const byId = new Map(graph.nodes.map((each) => [each.id, each]));
  const ids = [node, ...loopsAround(graph, node)].flatMap(({ id }) => [...reach(graph, [id], "upstream")]);
  return [...new Set(ids)].flatMap((id) => (id === node.id ? [] : (byId.get(id) ?? [])));
}

/** Each container before what it holds. A node whose container is missing, or within itself, is left out. */
export function outsideIn(nodes: GraphNode[]): GraphNode[] {
  const children = groupBy(nodes, (node) => node.parent ?? null);
  const ordered = new Set(children.get(null));
  for (const node of ordered) for (const child of children.get(node.id) ?? []) ordered.add(child);
  return [...ordered];
}
