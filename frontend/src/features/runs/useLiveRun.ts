import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { createLiveStore, feed } from "@/features/canvas/liveRun";
import { findNode, type Graph } from "@/graph/document";

/** Follow one run for the life of a component. Without its graph, only top-level steps are known. */
export function useLiveRun(runId: string, graph?: Graph) {
  const [live] = useState(createLiveStore);
  useEffect(() => feed(live, runId, (id) => (graph && findNode(graph, id)?.parent) ?? undefined), [live, runId, graph]);
  return { live, run: useStore(live, (state) => state.run) };
}
