import { expect, test } from "vitest";
import type { NodeType } from "@/api/types";
import { indexTypes, type GraphEdge } from "./document";
import { connect } from "./edits";
import { openDocument } from "./open";
import { rejoin } from "./rejoin";

const facts = { version: 1, ports: ["out"], in_ports: [], loop_fields: [], params: {} };
const types = indexTypes([{ type: "step", ...facts, outputs: { properties: { text: {} } } } as unknown as NodeType]);

function valuesAfter(ports: string[], ...wired: string[]) {
  const values = { answer: "{{ a.text }}", other: "{{ a.found }}", plain: "a.text" };
  const nodes = ["gate", "a", "b", "c", "end"].map((id) => ({
    id,
    type: id === "end" ? "output" : "step",
    params: id === "end" ? { values } : {},
  }));
  const edges: GraphEdge[] = [
    ...ports.map((port, at) => ({ from: "gate", port, to: "abc"[at]! })),
    { from: "a", to: "end" },
  ];
  let document = openDocument({ name: "Flow", nodes, edges }, types);
  for (const from of wired) document = rejoin(connect(document, { from, to: "end" }), types, { from, to: "end" });
  return document.nodes.find(({ id }) => id === "end")!.params.values;
}

test("branches that rejoin give the value of whichever ran", () => {
  expect(valuesAfter(["x", "y", "z"], "b", "c")).toEqual({
    answer: "{{ first(a.text, b.text, c.text) }}",
    other: '{{ first(a.found, "") }}',
    plain: "a.text",
  });
});

test("nodes that run side by side are left alone", () => {
  expect(valuesAfter(["x", "x"], "b")).toMatchObject({ answer: "{{ a.text }}" });
});
