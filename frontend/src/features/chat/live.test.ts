import { expect, test } from "vitest";
import type { RunEvent } from "@/api/runEvents";
import { advance, QUEUED, shownText } from "./live";

const delta = (text: string, attempt = 1, node = "ask") => ({
  event: "delta",
  data: { node, path: "", attempt, text },
});
const shown = (...events: object[]) => shownText((events as RunEvent[]).reduce(advance, QUEUED));

test("a retried stream replaces the text of the failed attempt", () => {
  expect(shown(delta("안녕"), delta("하"), delta("안녕", 2), delta("하세요", 2))).toBe("안녕하세요");
});

test("text goes as soon as its attempt fails", () => {
  expect(shown(delta("Half"), { event: "stage", data: { node: "ask", path: "", status: "failed" } })).toBe("");
});

test("two nodes that stream at once do not mix", () => {
  expect(shown(delta("a"), delta("1", 1, "other"), delta("b"), delta("2", 1, "other"))).toBe("12");
});

test("a snapshot replaces all that was known", () => {
  expect(shown(delta("Old"), { event: "snapshot", data: { run: { status: "running" } } }, delta("New"))).toBe("New");
});
