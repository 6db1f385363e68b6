import type { Schemas } from "@/api/types";
import { edgeId, type GraphNode, type NodeTypes, type WorkflowDocument } from "./document";
import { layOut } from "./layout";
import { outsideIn } from "./topology";

/** A workflow file as the canvas needs it. One written by hand may lack positions, or name what is not there. */
export function openDocument(file: Schemas["Document"], types: NodeTypes): WorkflowDocument {
  const given = (file.nodes ?? []).map((node) => ({ ...node, params: node.params ?? {} })) as GraphNode[];
  const reachable = new Set(outsideIn(given));
  const nodes = given.map((node) => (reachable.has(node) ? node : { ...node, parent: null }));
  const ids = new Set(nodes.map((node) => node.id));
  const joined = (file.edges ?? []).filter((edge) => ids.has(edge.from) && ids.has(edge.to));
  const edges = [...new Map(joined.map((edge) => [edgeId(edge), edge])).values()];
  const placed = nodes.every((node) => node.position);
  return {
    format: 1,
    name: file.name,
    description: file.description ?? "",
    nodes: placed ? nodes.map(withPlainPosition) : layOut({ nodes, edges }, types),
    edges,
    notes: (file.notes ?? []).map(withPlainPosition),
    settings: file.settings ?? {},
    tests: file.tests ?? [],
  };
}

function withPlainPosition<T extends Pick<GraphNode, "position">>(item: T): T {
  return { ...item, position: { x: Number(String(item.position.x)), y: Number(String(item.position.y)) } };
}
