import type { NodeType, Schemas } from "@/api/types";
import type { JsonSchema } from "@/form/schema";
import { t, tx } from "@/i18n";

type Filled<T, K extends keyof T> = Partial<T> & { [P in K]-?: NonNullable<T[P]> };

export type Point = Schemas["Position"];
export type Size = Schemas["Size"];
export type GraphNode = Filled<Schemas["Node"], "id" | "type" | "params" | "position">;
export type GraphEdge = Schemas["Edge"];
export type Note = Schemas["Note"];
export type Settings = Partial<Schemas["Settings"]>;
export type TestCase = Schemas["TestCase"];

/** The workflow file with nothing left out, and every node placed. */
export interface WorkflowDocument {
  format: 1;
  name: string;
  description: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
  notes: Note[];
  settings: Settings;
  tests: TestCase[];
}

export type Graph = Pick<WorkflowDocument, "nodes" | "edges">;

export const DEFAULT_PORT = "out";
export const ERROR_PORT = "error";

export function portOf(edge: GraphEdge): string {
  return edge.port ?? DEFAULT_PORT;
}

/** Edges differ by port, not just by their nodes. */
export function edgeId(edge: GraphEdge): string {
  return `${edge.from}:${portOf(edge)}>${edge.to}:${edge.to_port ?? ""}`;
}

/** The catalogue's node types, by `typeKey`. */
export type NodeTypes = ReadonlyMap<string, NodeType>;

export function indexTypes(types: NodeType[]): NodeTypes {
  return new Map(types.map((type) => [typeKey(type), type]));
}

function typeKey({ type, version }: { type: string; version?: number }): string {
  return `${type}@${version ?? 1}`;
}

export function typeOf(types: NodeTypes, node: { type: string; version?: number }): NodeType | undefined {
  return types.get(typeKey(node));
}

export function isLoop(types: NodeTypes, node: GraphNode): boolean {
  return Boolean(typeOf(types, node)?.loop_fields.length);
}

export function nodeTitle(types: NodeTypes, node: GraphNode): string {
  const type = typeOf(types, node);
  return node.title || (type ? tx(type.title) : node.type);
}

export function portTitle(type: NodeType | undefined, port: string): string {
  if (type?.port_titles[port]) return tx(type.port_titles[port]);
  return port === ERROR_PORT ? t("On error", "오류 시") : port === DEFAULT_PORT ? "" : port;
}

export function fieldsOf(type: NodeType | undefined): Record<string, JsonSchema> {
  return (type?.params as JsonSchema | undefined)?.properties ?? {};
}

export function findNode(graph: Graph, id: string | null | undefined): GraphNode | undefined {
  return id ? graph.nodes.find((node) => node.id === id) : undefined;
}

/** Notes share the canvas's ids with nodes, whose ids hold no colon. */
export function noteKey(note: Note): string {
  return `note:${note.id}`;
}
