import { isRecord } from "@/api/json";
import { ERROR_PORT, findNode, typeOf, type GraphEdge, type NodeTypes, type WorkflowDocument } from "./document";
import { changeNode } from "./edits";
import { parseReference, referenceTo, soleExpression } from "./references";
import { reach } from "./topology";

/** Whether two nodes lie behind different ports of one node, as the two sides of an If do. */
function areAlternatives(document: WorkflowDocument, a: string, b: string): boolean {
  const [left, right] = [a, b].map((id) => {
    const before = reach(document, [id], "upstream");
    return document.edges.filter(({ to }) => before.has(to));
  });
  const ports = (edges: GraphEdge[], id: string) => edges.filter(({ from }) => from === id).map(({ port }) => port);
  return left!.some(({ from }) => {
    const others = ports(right!, from);
    return others.length > 0 && !ports(left!, from).some((port) => others.includes(port));
  });
}

/** A new wire rejoins a branch: what its target took from the other branch alone, it now takes from whichever ran. */
export function rejoin(document: WorkflowDocument, types: NodeTypes, edge: GraphEdge): WorkflowDocument {
  const [source, target] = [findNode(document, edge.from), findNode(document, edge.to)];
  const offered = source && typeOf(types, source)?.outputs?.properties;
  if (!target || !isRecord(offered) || edge.to_port || edge.port === ERROR_PORT) return document;
  const siblings = document.edges.filter(({ to }) => to === edge.to).map(({ from }) => from);

  function widened(value: unknown): unknown {
    if (isRecord(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, widened(item)]));
    const expression = soleExpression(value) ?? "";
    const taken = (/^first\((.*)\)$/.exec(expression)?.[1] ?? expression).split(/,\s*/);
    const field = parseReference(taken[0]!)?.[1];
    const isRival = (text: string) => {
      const [id, name, ...deeper] = parseReference(text) ?? [];
      const fits = name === field && !deeper.length && siblings.includes(id as string);
      return fits && areAlternatives(document, id as string, edge.from);
    };
    if (field === undefined || !taken.every(isRival)) return value;
    const first = (last: string) => `{{ first(${[...taken, last].join(", ")}) }}`;
    if (Object.hasOwn(offered as object, field)) return first(referenceTo([edge.from, field]));
    // A result may be empty on one branch. Any other node should fail rather than act on nothing.
    return target!.type === "output" ? first('""') : value;
  }

  const params = widened(target.params) as typeof target.params;
  return changeNode(document, target.id, { params });
}
