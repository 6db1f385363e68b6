import { createStore, type StoreApi } from "zustand";
import { followRun, type RunEvent, type Stage } from "@/api/runEvents";
import type { Run } from "@/api/types";

export interface Stream {
  path: string;
  attempt: number;
  text: string;
  logs: string[];
}

/** What is known of one run. It is kept apart from the draft, so that streaming never enters the undo history. */
export interface LiveRun {
  run?: Run;
  /** Each node's latest step. */
  stages: Record<string, Stage | undefined>;
  streams: Record<string, Stream | undefined>;
}

export type LiveStore = StoreApi<LiveRun>;

export const NO_RUN: LiveRun = { run: undefined, stages: {}, streams: {} };

export function createLiveStore(): LiveStore {
  return createStore(() => NO_RUN);
}

/** The ids of the loops and batches that a step ran within, outermost first. */
export function containersOf(path: string): string[] {
  return path ? path.split("/").map((part) => part.split(":")[0]) : [];
}

/** `parentOf` gives a node's loop. Steps of a sub-workflow may share ids with ours, and are told apart by it. */
export function applyEvents(
  before: LiveRun,
  events: RunEvent[],
  parentOf: (id: string) => string | undefined,
): LiveRun {
  let { run } = before;
  let stages = { ...before.stages };
  let streams = { ...before.streams };
  const isOurs = (step: { node: string; path: string }) => containersOf(step.path).at(-1) === parentOf(step.node);
  // Such as an agent's turn, whose text is the node's own.
  const isPart = (step: { node: string; path: string }) => containersOf(step.path).at(-1) === step.node;

  for (const { event, data } of events) {
    if (event === "snapshot") {
      run = data.run;
      stages = Object.fromEntries(data.steps.map((step) => [step.node, step]));
      streams = {};
    } else if (event === "done") {
      run = data;
    } else if (event === "stage") {
      if (data.node === null) run = run && { ...run, status: data.status };
      else if (isOurs(data) && !hides(stages[data.node], data)) stages[data.node] = data;
    } else if (isOurs(data) || (event === "delta" && isPart(data))) {
      const last = streams[data.node];
      // The text of a failed attempt, or of an earlier iteration, is dropped.
      const stream = last?.attempt === data.attempt && last.path === data.path ? last : { ...data, text: "", logs: [] };
      streams[data.node] =
        event === "delta"
          ? { ...stream, text: stream.text + data.text }
          : { ...stream, logs: [...stream.logs.slice(-199), data.message] };
    }
  }
  return { run, stages, streams };
}

/** One iteration's failure stays on show while others go on. */
function hides(shown: Stage | undefined, next: Stage): boolean {
  return shown?.status === "failed" && shown.path !== next.path;
}

/** Feed a store from a run's events, a batch at a time, so that a burst draws once. Returns how to stop. */
export function feed(store: LiveStore, runId: string, parentOf: (id: string) => string | undefined): () => void {
  let pending: RunEvent[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = followRun(runId, (event) => {
    pending.push(event);
    timer ??= setTimeout(() => {
      const events = pending;
      [pending, timer] = [[], undefined];
      store.setState((before) => applyEvents(before, events, parentOf));
    }, 16);
  });
  return () => {
    clearTimeout(timer);
    stop();
  };
}
