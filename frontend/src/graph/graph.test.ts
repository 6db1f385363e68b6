import { describe, expect, test } from "vitest";
import type { NodeType } from "@/api/types";
import { addNode } from "./adding";
import { extract, paste } from "./clipboard";
import { compare, isSameDocument } from "./compare";
import { indexTypes, type GraphEdge, type GraphNode } from "./document";
import { changeParams, remove, renameIds } from "./edits";
import { measure, overlap } from "./geometry";
import { openDocument } from "./open";
import { wiringFrom } from "./wiring";

function type(name: string, more: Partial<NodeType> = {}) {
  const facts = { version: 1, ports: ["out"], in_ports: [], loop_fields: [], params: {} };
  return { type: name, ...facts, ...more } as NodeType;
}

const step = type("step");
const types = indexTypes([
  step,
  type("start"),
  type("loop", { loop_fields: ["item"] }),
  type("sql", { params: { properties: { query: { "x-ui": { widget: "sql" } } } } }),
]);

function graph(nodes: Partial<GraphNode>[], edges: GraphEdge[] = []) {
  return openDocument({ name: "Flow", nodes: nodes.map((node) => ({ id: "", type: "step", ...node })), edges }, types);
}

function overlaps(document: ReturnType<typeof graph>) {
  const boxes = measure(document, types);
  return document.nodes.flatMap((a, index) =>
    document.nodes
      .slice(0, index)
      .filter((b) => a.parent === b.parent && overlap(boxes.get(a.id)!, boxes.get(b.id)!))
      .map((b) => `${a.id} ${b.id}`),
  );
}

test("a random graph is laid out left to right with no node on another", () => {
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < 100; round++) {
    const nodes = Array.from({ length: 2 + below(25) }, (_, index) => ({
      id: `n${index}`,
      type: index === 0 ? "loop" : "step",
      parent: index && !below(4) ? "n0" : undefined,
    }));
    const edges = nodes.flatMap((to, index) =>
      nodes
        .filter((from, at) => at < index && from.parent === to.parent && !below(5))
        .map((from) => ({ from: from.id, to: to.id })),
    );
    const document = graph(nodes, edges);
    const boxes = measure(document, types);
    expect(overlaps(document)).toEqual([]);
    expect(edges.filter(({ from, to }) => boxes.get(from)!.x >= boxes.get(to)!.x)).toEqual([]);
  }
});

test("a file with a cycle, a dangling edge and a node inside itself still opens", () => {
  const edges = [
    { from: "a", to: "b" },
    { from: "b", to: "a" },
    { from: "a", to: "gone" },
  ];
  const document = graph([{ id: "a" }, { id: "b", parent: "b" }], edges);
  expect(document.edges).toHaveLength(2);
  expect(measure(document, types).size).toBe(2);
});

describe("editing", () => {
  const chain = graph(
    [{ id: "loop", type: "loop" }, { id: "in", parent: "loop" }, { id: "after" }],
    [{ from: "loop", to: "after" }],
  );

  test("a loop that grows pushes its neighbours aside", () => {
    const { document } = addNode(chain, types, step, { end: { node: "in", side: "out" } });
    expect(document.nodes.at(-1)!.parent).toBe("loop");
    expect(overlaps(document)).toEqual([]);
  });

  test("a loop is removed with its body", () => {
    expect(remove(chain, ["loop"])).toMatchObject({ nodes: [{ id: "after" }], edges: [] });
  });

  test("cycles and wires across a loop's border are refused", () => {
    const rules = wiringFrom(chain, types, { node: "after", side: "out" });
    expect(rules.refusal("loop")).toContain("cycle");
    expect(rules.refusal("in")).toContain("border");
  });

  test("a wire follows the case that is renamed", () => {
    const before = graph(
      [{ id: "a", params: { cases: [{ name: "big" }] } }, { id: "b" }],
      [{ from: "a", to: "b", port: "big" }],
    );
    expect(changeParams(before, "a", { cases: [{ name: "large" }] }).edges[0].port).toBe("large");
  });

  test("a pasted loop keeps its body, and differs from the original only by what was added", () => {
    const { document } = paste(chain, types, extract(chain, types, ["loop"]));
    expect(document.nodes.at(-1)).toMatchObject({ id: "in1", parent: "loop1" });
    expect(overlaps(document)).toEqual([]);
    expect(compare(chain, document).marks).toEqual({ loop1: "added", in1: "added" });
    expect(isSameDocument(chain, remove(document, ["loop1"]))).toBe(true);
  });
});

test.each([
  ["text", "a {{ a.a + 'a.b' + b.a + a_1.x }}", "a {{ z.a + 'a.b' + b.a + a_1.x }}"],
  ["text", '{{ f("}}", a.x) }}', '{{ f("}}", z.x) }}'],
  ["query", "select a, a.x, 'from a' from b, a join \"a\" c", "select a, z.x, 'from a' from b, z join \"z\" c"],
])("renaming follows references and nothing else: %s %s", (name, before, after) => {
  const document = graph([{ id: "q", type: "sql", params: { [name]: before } }]);
  expect(renameIds(document, types, new Map([["a", "z"]])).nodes[0].params[name]).toBe(after);
});
