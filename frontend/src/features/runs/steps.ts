import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "@/api/client";
import { usePaged } from "@/api/queries";
import { hasEnded, type Page, type Run, type Sample, type Step } from "@/api/types";
import { containersOf, type LiveStore } from "@/features/canvas/liveRun";
import type { Graph } from "@/graph/document";

/** A step with its data, asked for again when it ends. */
export function useStep(runId: string, { number, status }: Step) {
  return useQuery({
    queryKey: ["step", runId, number, status],
    queryFn: ({ signal }) => api.get<Step>(`/runs/${runId}/steps/${number}`, {}, signal),
    staleTime: hasEnded(status) ? Infinity : 0,
    gcTime: 60_000,
    // A pure step's event can come just before its row is stored.
    retry: 5,
    retryDelay: 150,
    refetchInterval: ({ state }) => hasEnded(status) && state.data && !hasEnded(state.data.status) && 150,
  });
}

const REFRESH_MS = 1000;

/** A run's steps, kept in step with its events, at most once a second. */
export function useSteps(runId: string, live: LiveStore, query: Record<string, string | undefined>) {
  const queries = useQueryClient();
  const path = `/runs/${runId}/steps`;
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    function refresh() {
      clearTimeout(timer);
      timer = undefined;
      void queries.invalidateQueries({ queryKey: [path] });
    }
    const stop = live.subscribe(({ run }) => {
      if (run && hasEnded(run.status)) refresh();
      else timer ??= setTimeout(refresh, REFRESH_MS);
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [live, path, queries]);
  return usePaged<Step>(path, query);
}

/** "teams:2/members:0" as people count: "#3 › #1". */
export function pathLabel(path: string): string {
  const keys = path ? path.split("/").map((part) => part.slice(part.indexOf(":") + 1)) : [];
  return keys.map((key) => (/^\d+$/.test(key) ? `#${Number(key) + 1}` : key)).join(" › ");
}

/** For each node within a loop, its first round, or a round that failed. A run's snapshot holds neither. */
export function useLoopSamples(run: Run | undefined, graph: Graph | undefined): Record<string, Sample> | undefined {
  const parents = new Map(graph?.nodes.flatMap(({ id, parent }) => (parent ? [[id, parent] as const] : [])));
  const outermost = [...new Set(parents.values())].filter((loop) => !parents.has(loop));
  return useQuery({
    queryKey: ["loop samples", run?.id, run?.status],
    enabled: run !== undefined && outermost.length > 0,
    async queryFn() {
      const filters = [
        ...outermost.map((loop) => ({ under: `${loop}:0` })),
        ...(run!.error ? [{ status: "failed" }] : []),
      ];
      const pages = await Promise.all(filters.map((filter) => api.get<Page<Step>>(`/runs/${run!.id}/steps`, filter)));
      const steps = pages
        .flatMap((page) => page.items)
        .filter(({ node, path }) => path && containersOf(path).at(-1) === parents.get(node));
      return Object.fromEntries(steps.map((step) => [step.node, { run: run!.id, step, stale: false }]));
    },
  }).data;
}
