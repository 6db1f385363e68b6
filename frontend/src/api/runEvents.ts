import { useEffect, useEffectEvent } from "react";
import { ApiError, api } from "./client";
import { parseJson } from "./json";
import type { Run, Step } from "./types";

interface Origin {
  node: string;
  path: string;
  attempt: number;
}

/** A step without its data. */
export type Stage = Step & { row_count?: number | null };

export type RunEvent = { id: string } & (
  | { event: "snapshot"; data: { run: Run; steps: Stage[] } }
  | { event: "stage"; data: Stage | { node: null; status: Run["status"] } }
  | { event: "delta"; data: Origin & { text: string } }
  | { event: "log"; data: Origin & { message: string } }
  | { event: "done"; data: Run }
);

/** Follow a run until it is done, going on from the last event after a dropped connection. Returns how to stop. */
export function followRun(runId: string, onEvent: (event: RunEvent) => void): () => void {
  let cursor = "";
  let stopped = false;
  let failures = 0;
  let socket: WebSocket;

  function connect() {
    if (stopped) return;
    const after = cursor && `?after=${encodeURIComponent(cursor)}`;
    socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws/runs/${runId}${after}`);
    socket.onmessage = (message) => {
      if (stopped) return;
      const event = parseJson<RunEvent>(message.data);
      cursor = event.id ?? cursor;
      failures = 0;
      stopped = event.event === "done";
      onEvent(event);
    };
    socket.onclose = async () => {
      if (stopped) return;
      // A refused websocket gives no reason, so ask whether the run is still ours to see.
      await api.get(`/runs/${runId}`).catch((error) => {
        if (error instanceof ApiError && [401, 403, 404].includes(error.status)) stopped = true;
      });
      setTimeout(connect, Math.min(5000, 200 * 2 ** failures++));
    };
  }

  connect();
  return () => {
    stopped = true;
    socket.close();
  };
}

export function useRunEvents(runId: string | null | undefined, onEvent: (event: RunEvent) => void): void {
  const handle = useEffectEvent(onEvent);
  useEffect(() => (runId ? followRun(runId, (event) => handle(event)) : undefined), [runId]);
}
