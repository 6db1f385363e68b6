import { createContext, useContext } from "react";
import { useStore, type StoreApi } from "zustand";
import { useShallow } from "zustand/shallow";
import type { Stage } from "@/api/runEvents";
import { hasEnded, isTable, type Sample } from "@/api/types";
import type { Placement } from "@/graph/adding";
import type { GraphEdge, Note, Point } from "@/graph/document";
import type { LiveStore } from "./liveRun";

/** What a canvas that can be edited asks of its owner. The object must not change between renders. */
export interface CanvasActions {
  move(positions: Map<string, Point>): void;
  connect(edge: GraphEdge): void;
  remove(keys: string[]): void;
  search(where: Placement): void;
  changeNote(id: string, changes: Partial<Note>): void;
  dropFiles(files: File[], at: Point): void;
  runNode(id: string): void;
}

export interface CanvasState {
  live: LiveStore;
  /** While a wire is drawn, the nodes that it does not fit. */
  wiring: StoreApi<{ faded?: Set<string> }>;
  actions?: CanvasActions;
}

export const CanvasContext = createContext<CanvasState>(null!);

export function useCanvas(): CanvasState {
  return useContext(CanvasContext);
}

/** A node's step in the run being watched; between runs, its last result, which may be out of date. */
export function useStage(id: string, last: Sample | undefined): { stage?: Stage; stale: boolean } {
  return useStore(
    useCanvas().live,
    useShallow(({ run, stages }) => ({
      stage: stages[id] ?? (run && !hasEnded(run.status) ? undefined : last?.step),
      stale: last !== undefined && last.stale && (!stages[id] || last.run === run?.id),
    })),
  );
}

export function rowCount(stage: Stage): number | undefined {
  const outputs = (stage.outputs ?? {}) as Record<string, unknown>;
  return stage.row_count ?? [outputs.table, ...Object.values(outputs)].find(isTable)?.row_count;
}
