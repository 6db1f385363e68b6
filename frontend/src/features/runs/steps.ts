import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "@/api/client";
import { usePaged } from "@/api/queries";
import { hasEnded, type Step } from "@/api/types";
import type { LiveStore } from "@/features/canvas/liveRun";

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
