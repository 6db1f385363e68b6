import { toJson } from "@/api/json";
import { edgeId, type GraphNode, type WorkflowDocument } from "./document";

export type Mark = "added" | "removed" | "changed";

export interface Difference {
  field: string;
  before: unknown;
  after: unknown;
}

/** Everything of a node that matters to a run or a reader, by parameter or setting. */
function facts(node: GraphNode): Record<string, unknown> {
  const { type, version = 1, title, parent, join, retry, timeout } = node;
  const retries = typeof retry === "number" ? { times: retry } : retry;
  const full = retries && { times: retries.times ?? 2, delay: retries.delay ?? 0.5 };
  const settings = Object.entries({ type, version, title, parent, join, retry: full, timeout });
  return { ...node.params, ...Object.fromEntries(settings.map(([name, value]) => [`(${name})`, value])) };
}

export function differences(before: Record<string, unknown>, after: Record<string, unknown>): Difference[] {
  return Object.keys({ ...before, ...after })
    .map((field) => ({ field, before: before[field], after: after[field] }))
    .filter((each) => toJson(each.before) !== toJson(each.after));
}

function aboutWorkflow({ name, description, settings, tests, notes }: WorkflowDocument): Record<string, unknown> {
  const { token_budget = 5_000_000, chat = false, cost_budget, retention_days, on_failure: alert } = settings;
  return {
    name,
    description,
    token_budget,
    chat,
    cost_budget,
    retention_days,
    on_failure: alert && [alert.connection, alert.to ?? [], alert.workflow],
    tests: tests.map((test) => [test.name, test.inputs ?? {}, test.expected ?? {}]),
    notes: notes.map((note) => note.text ?? ""),
  };
}

/** Both graphs as one, with what differs marked by node or edge id. */
export function compare(before: WorkflowDocument, after: WorkflowDocument) {
  const marks: Record<string, Mark> = {};
  const changes: Record<string, Difference[]> = {};
  const earlier = new Map(before.nodes.map((node) => [node.id, node]));
  for (const node of after.nodes) {
    const old = earlier.get(node.id);
    earlier.delete(node.id);
    changes[node.id] = differences(old ? facts(old) : {}, old ? facts(node) : node.params);
    if (!old || changes[node.id].length) marks[node.id] = old ? "changed" : "added";
  }
  for (const node of earlier.values()) {
    marks[node.id] = "removed";
    changes[node.id] = differences(node.params, {});
  }
  const earlierEdges = new Map(before.edges.map((edge) => [edgeId(edge), edge]));
  for (const id of after.edges.map(edgeId)) if (!earlierEdges.delete(id)) marks[id] = "added";
  for (const id of earlierEdges.keys()) marks[id] = "removed";

  // A removed node's place has often been taken, so it is drawn a row lower.
  const removed = [...earlier.values()].map((node) => {
    const covered = after.nodes.some(
      ({ position }) => Math.abs(position.x - node.position.x) < 150 && Math.abs(position.y - node.position.y) < 60,
    );
    return covered ? { ...node, position: { ...node.position, y: node.position.y + 106 } } : node;
  });
  const document = { ...after, nodes: [...after.nodes, ...removed], edges: [...after.edges, ...earlierEdges.values()] };
  return { document, marks, changes, general: differences(aboutWorkflow(before), aboutWorkflow(after)) };
}

export function isSameDocument(a: WorkflowDocument, b: WorkflowDocument): boolean {
  const { marks, general } = compare(a, b);
  const places = ({ nodes, notes }: WorkflowDocument) => toJson([...nodes, ...notes].map((each) => each.position));
  return !Object.keys(marks).length && !general.length && places(a) === places(b);
}
