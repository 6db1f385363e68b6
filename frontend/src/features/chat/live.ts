import type { RunEvent } from "@/api/runEvents";
import type { Run } from "@/api/types";

/** What is shown of a run that is still going. */
export interface Live {
  status: Run["status"];
  /** The node at work. */
  activity: string;
  /** How often it has begun to wait. Each time there may be a new approval. */
  pauses: number;
  /** Each step's text so far. The one that began last is shown. */
  streams: { source: string; attempt: number; text: string }[];
}

export const QUEUED: Live = { status: "queued", activity: "", pauses: 0, streams: [] };

function sourceOf(data: { node: string; path: string }): string {
  return `${data.path}/${data.node}`;
}

export function advance(live: Live, { event, data }: RunEvent): Live {
  if (event === "snapshot") return { ...QUEUED, pauses: live.pauses + 1, status: data.run.status };
  if (event === "done") return { ...live, status: data.status };
  if (event === "delta") {
    const source = sourceOf(data);
    const known = live.streams.find((stream) => stream.source === source);
    const before = known?.attempt === data.attempt ? known.text : "";
    const stream = { source, attempt: data.attempt, text: before + data.text };
    return {
      ...live,
      streams: known ? live.streams.with(live.streams.indexOf(known), stream) : [...live.streams, stream],
    };
  }
  if (event !== "stage") return live;
  if (data.node === null)
    return { ...live, status: data.status, pauses: live.pauses + Number(data.status === "waiting") };
  if (data.status === "running") return { ...live, activity: data.title || data.node };
  if (data.status !== "failed") return live;
  return { ...live, streams: live.streams.filter((stream) => stream.source !== sourceOf(data)) };
}

export function shownText(live: Live): string {
  return live.streams.at(-1)?.text ?? "";
}
