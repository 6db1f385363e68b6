import { createContext, useContext } from "react";
import type { Problem, TableHandle } from "@/api/types";
import type { JsonSchema } from "./schema";

/** Something that the node's expressions can refer to. */
export interface Source {
  id: string;
  title: string;
  icon: string;
  /** Its declared outputs. */
  fields: string[];
  /** Its latest outputs, if it has run. */
  outputs?: Record<string, unknown>;
  stale: boolean;
  givesTable: boolean;
  /** Outputs that are declared to be true or false. */
  flags?: string[];
}

/** What a form knows when it edits a node in the editor. */
export interface NodeScope {
  workflowId: string;
  nodeId: string;
  params: Record<string, unknown>;
  /** Nearest first. */
  sources: Source[];
  /** The latest table of a sibling parameter or an in-port; by default, the first table wired in. */
  table(from?: string): TableHandle | undefined;
  /** Evaluate a value's expressions over the latest results. */
  preview(value: unknown): Promise<{ value?: unknown; error?: Problem | null }>;
  /** Run the nodes before this one, so that their data can be picked from. */
  runUpstream(): void;
  upstreamIsRunning: boolean;
}

export const NodeScopeContext = createContext<NodeScope | null>(null);

/** Null outside the editor's inspector. */
export function useNodeScope(): NodeScope | null {
  return useContext(NodeScopeContext);
}

export interface FormState {
  root: JsonSchema;
  problems: Problem[];
  disabled: boolean;
}

export const FormContext = createContext<FormState>({ root: {}, problems: [], disabled: false });
