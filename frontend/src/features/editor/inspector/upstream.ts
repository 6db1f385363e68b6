import { isRecord } from "@/api/json";
import type { JsonSchema } from "@/form/schema";
import { isTable, type TableHandle } from "@/api/types";
import { valueAt } from "@/form/expression/data";
import type { Source } from "@/form/scope";
import { isLoop, nodeTitle, typeOf, type GraphNode } from "@/graph/document";
import { parseReference, soleExpression } from "@/graph/references";
import { loopsAround, visibleFrom } from "@/graph/topology";
import type { EditorState } from "../store/state";

export type Known = Pick<EditorState, "document" | "types" | "validation" | "samples" | "pins">;

function outputsOf({ samples, pins }: Known, id: string): Record<string, unknown> | undefined {
  const outputs = pins[id] ?? samples[id]?.step.outputs;
  return isRecord(outputs) ? outputs : undefined;
}

/** The latest value of a parameter that is a literal or a plain reference. */
function valueOf(parameter: unknown, sources: Source[]): unknown {
  const expression = soleExpression(parameter);
  return expression === undefined ? parameter : valueAt(sources, parseReference(expression) ?? []);
}

/** A loop's first item stands for the rest. */
function loopSample(known: Known, loop: GraphNode): Record<string, unknown> | undefined {
  const given = known.samples[loop.id]?.step.inputs;
  const items =
    valueOf(loop.params.items, sourcesOf(known, loop, false)) ?? (isRecord(given) ? given.items : undefined);
  if (isTable(items)) return { item: items.rows[0], index: 0, count: items.row_count };
  return Array.isArray(items) ? { item: items[0], index: 0, count: items.length } : undefined;
}

export function sourcesOf(known: Known, node: GraphNode, withBody = true): Source[] {
  const { document, types, validation, samples } = known;
  const loops = loopsAround(document, node);
  const catching = new Set(document.edges.filter((edge) => edge.port === "error").map((edge) => edge.from));
  // A loop's own parameters, such as what to collect, also see its body.
  const body = withBody && isLoop(types, node) ? document.nodes.filter(({ parent }) => parent === node.id) : [];
  return [...body.reverse(), ...visibleFrom(document, node)].map((source) => {
    const type = typeOf(types, source);
    const fromInside = loops.includes(source);
    const outputs = fromInside ? loopSample(known, source) : outputsOf(known, source.id);
    const declared = fromInside ? type?.loop_fields : validation.nodes[source.id]?.outputs;
    return {
      id: source.id,
      title: nodeTitle(types, source),
      icon: type?.icon ?? "",
      fields: [
        ...new Set([...(declared ?? []), ...Object.keys(outputs ?? {}), ...(catching.has(source.id) ? ["error"] : [])]),
      ],
      outputs,
      stale: samples[source.id]?.stale ?? false,
      givesTable: !fromInside && type?.gives === "table",
      flags: Object.entries((type?.outputs as JsonSchema | null)?.properties ?? {})
        .filter(([, schema]) => schema.type === "boolean")
        .map(([name]) => name),
    };
  });
}

export function tableFor(known: Known, node: GraphNode, sources: Source[], from = "table"): TableHandle | undefined {
  const named = valueOf(node.params[from], sources);
  if (isTable(named)) return named;
  if (Array.isArray(named) && isRecord(named[0])) {
    const columns = Object.keys(named[0]).map((name) => ({ name, type: "" }));
    return { kind: "table", id: "", columns, row_count: named.length, rows: named.slice(0, 50) };
  }
  const isPort = typeOf(known.types, node)?.in_ports.includes(from);
  return known.document.edges
    .filter((edge) => edge.to === node.id && (!isPort || edge.to_port === from))
    .map((edge) => outputsOf(known, edge.from) ?? {})
    .flatMap((outputs) => [outputs.table, ...Object.values(outputs)])
    .find(isTable);
}
