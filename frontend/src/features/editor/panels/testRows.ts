import { isRecord } from "@/api/json";
import type { Graph, TestCase } from "@/graph/document";
import { startInputs } from "@/graph/inputs";

/** What a pasted column is: an input, or text that an output must contain. */
export interface Use {
  part: "inputs" | "contains";
  name: string;
  label: string;
}

export function usesOf(graph: Graph): Use[] {
  const outputs = graph.nodes.flatMap(({ type, params }) =>
    type === "output" && isRecord(params.values) ? Object.keys(params.values) : [],
  );
  return [
    ...startInputs(graph).map(({ name, label }): Use => ({ part: "inputs", name, label: label || name })),
    ...[...new Set(outputs)].map((name): Use => ({ part: "contains", name, label: name })),
  ];
}

/** A header's cells say what the columns are. With none, they are the inputs and then the outputs, in order. */
export function guessColumns(first: string[], uses: Use[]): { header: boolean; columns: (Use | undefined)[] } {
  const named = first.map((cell) =>
    uses.find(({ name, label }) => [name, label].some((word) => word.toLowerCase() === cell.toLowerCase())),
  );
  const header = named.some(Boolean);
  return { header, columns: header ? named : uses };
}

export function testsFrom(rows: string[][], columns: (Use | undefined)[]): TestCase[] {
  return rows.map((row) => {
    const cells = (part: Use["part"]) =>
      Object.fromEntries(columns.flatMap((use, at) => (use?.part === part && row[at] ? [[use.name, row[at]]] : [])));
    const inputs = cells("inputs");
    const name = (Object.values(inputs).join(", ") || row.join(" ")).replace(/\s+/g, " ");
    return { name: [...name].slice(0, 100).join("").trim(), inputs, contains: cells("contains") };
  });
}
