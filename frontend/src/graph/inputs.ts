import { isRecord } from "@/api/json";
import type { JsonSchema } from "@/form/schema";
import type { Graph } from "./document";

/** One of the start node's inputs. */
export interface Input {
  name: string;
  type?: string;
  label?: string;
  default?: unknown;
  required?: boolean;
  choices?: unknown[];
}

export function asInputs(declared: unknown): Input[] {
  const inputs: unknown[] = Array.isArray(declared) ? declared : [];
  return inputs.filter((input) => isRecord(input) && typeof input.name === "string" && input.name) as Input[];
}

export function startInputs(graph: Graph): Input[] {
  return asInputs(graph.nodes.find((node) => node.type === "start")?.params.inputs);
}

export function isRequired(input: Input): boolean {
  return input.required !== false && (input.default ?? "") === "";
}

const FIELDS: Record<string, JsonSchema> = {
  text: { type: "string", "x-ui": { widget: "textarea", options: { rows: 1 } } },
  number: { type: "number" },
  boolean: { type: "boolean" },
  date: { type: "string", format: "date" },
  json: { "x-ui": { widget: "json" } },
  file: { "x-ui": { widget: "file" } },
};

/** The schema of the form that asks for a run's inputs. */
export function inputsSchema(inputs: Input[]): JsonSchema {
  const field = (input: Input): JsonSchema => ({
    ...(input.type === "choice" ? { enum: input.choices ?? [] } : (FIELDS[input.type ?? "text"] ?? FIELDS.json)),
    title: input.label || input.name,
    default: input.default ?? undefined,
  });
  return {
    type: "object",
    properties: Object.fromEntries(inputs.map((input) => [input.name, field(input)])),
    required: inputs.filter((input) => isRequired(input) && input.type !== "boolean").map((input) => input.name),
  };
}

/** What to send: only declared inputs, with a switch that was never touched counted as off. */
export function inputValues(inputs: Input[], given: Record<string, unknown>): Record<string, unknown> {
  const value = (input: Input) =>
    given[input.name] ?? (input.type === "boolean" && isRequired(input) ? false : undefined);
  return Object.fromEntries(inputs.map((input) => [input.name, value(input)]).filter(([, each]) => each !== undefined));
}
