import type { components } from "./generated/schema";
import { isRecord } from "./json";

/** Every schema of the HTTP API, by name. */
export type Schemas = components["schemas"];

export type Problem = Schemas["Problem"];
export type NodeType = Schemas["NodeType"];
export type Catalogue = Schemas["Catalogue"];
export type Validation = Schemas["Validation"];
export type WorkflowSummary = Schemas["WorkflowSummary"];
export type Workflow = Schemas["WorkflowOut"];
export type Run = Schemas["RunOut"];
export type Step = Schemas["StepOut"];
export type Sample = Schemas["Sample"];
export type Approval = Schemas["ApprovalOut"];

export interface Page<T> {
  items: T[];
  next?: string | null;
}

export interface Column {
  name: string;
  type: string;
}

export interface TableHandle {
  kind: "table";
  id: string;
  columns: Column[];
  row_count: number;
  /** Only the first 50. */
  rows: Record<string, unknown>[];
}

export interface FileHandle {
  kind: "file";
  id: string;
  name: string;
  size: number;
  content_type: string;
}

export function isTable(value: unknown): value is TableHandle {
  return isRecord(value) && value.kind === "table" && Array.isArray(value.columns) && Array.isArray(value.rows);
}

export function isFile(value: unknown): value is FileHandle {
  return isRecord(value) && value.kind === "file" && typeof value.id === "string" && typeof value.name === "string";
}

export function hasEnded(status: string): boolean {
  return status !== "queued" && status !== "running" && status !== "waiting";
}
