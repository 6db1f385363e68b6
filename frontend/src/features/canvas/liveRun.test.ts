import { expect, test } from "vitest";
import type { RunEvent } from "@/api/runEvents";
import { applyEvents, NO_RUN } from "./liveRun";

const event = (name: string, data: object) =>
  ({ id: "", event: name, data: { node: "a", path: "", attempt: 1, ...data } }) as RunEvent;

test("the text of a failed attempt is dropped", () => {
  const events = [
    event("delta", { text: "wro" }),
    event("delta", { text: "ri", attempt: 2 }),
    event("delta", { text: "ght", attempt: 2 }),
  ];
  expect(applyEvents(NO_RUN, events, () => undefined).streams.a?.text).toBe("right");
});

test("a sub-workflow's step does not colour our node of the same id", () => {
  expect(applyEvents(NO_RUN, [event("stage", { path: "call:0", status: "failed" })], () => undefined).stages).toEqual(
    {},
  );
});

test("one round's failure stays on show", () => {
  const events = [
    event("stage", { path: "loop:0", status: "failed" }),
    event("stage", { path: "loop:1", status: "succeeded" }),
  ];
  expect(applyEvents(NO_RUN, events, () => "loop").stages.a?.status).toBe("failed");
});
