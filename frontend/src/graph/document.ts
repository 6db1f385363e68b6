import type { Schemas } from "@/api/types";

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
