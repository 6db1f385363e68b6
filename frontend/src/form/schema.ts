import { isRecord } from "@/api/json";
import { tx, type Text } from "@/i18n";

/** What `param(...)` declares for the form. */
export interface Ui {
  title?: Text;
  help?: Text;
  widget?: string;
  embed?: string;
  choices?: Record<string, Text>;
  show_if?: Record<string, unknown[]>;
  advanced?: boolean;
  options?: Record<string, unknown>;
}

export interface JsonSchema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  title?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  "x-ui"?: Ui;
  [keyword: string]: unknown;
}

function referred(ref: string, root: JsonSchema): JsonSchema {
  const found = ref
    .split("/")
    .slice(1)
    .reduce<unknown>((at, key) => (isRecord(at) ? at[key] : undefined), root);
  return isRecord(found) ? found : {};
}

/** Follow references and drop "or null", so that one type is left wherever the schema allows only one. */
export function resolve(schema: JsonSchema | boolean | undefined, root: JsonSchema, depth = 0): JsonSchema {
  if (!isRecord(schema) || depth > 20) return {};
  const { $ref, allOf, anyOf, oneOf, ...own } = schema as JsonSchema;
  if (Array.isArray(own.type)) {
    const types = own.type.filter((type) => type !== "null");
    own.type = types.length === 1 ? types[0] : undefined;
  }
  if (own.const !== undefined) own.enum = [own.const];
  const deeper = (inner: JsonSchema) => resolve(inner, root, depth + 1);
  if ($ref) return { ...deeper(referred($ref, root)), title: undefined, ...own };
  if (allOf?.length === 1) return { ...deeper(allOf[0]), ...own };
  const choices = (anyOf ?? oneOf ?? []).map(deeper).filter((choice) => choice.type !== "null");
  if (choices.length === 1) return { ...choices[0], ...own };
  if (choices.length && choices.every((choice) => choice.enum)) {
    return { enum: choices.flatMap((choice) => choice.enum), ...own };
  }
  // pydantic writes a decimal as "number or string".
  if (choices.length === 2 && choices[0].type === "number" && choices[1].pattern) return { ...choices[0], ...own };
  return own;
}

export function titleOf(schema: JsonSchema, name: string): string {
  const title = schema["x-ui"]?.title;
  return title ? tx(title) : (schema.title ?? name);
}

export function helpOf(schema: JsonSchema): string | undefined {
  const ui = schema["x-ui"];
  return ui?.help ? tx(ui.help) : ui ? undefined : schema.description;
}

export function withDefaults(schema: JsonSchema, value: Record<string, unknown>): Record<string, unknown> {
  const defaults = Object.entries(schema.properties ?? {}).map(([name, field]) => [name, field.default]);
  return { ...Object.fromEntries(defaults), ...value };
}

export function isShown(field: JsonSchema, siblings: Record<string, unknown>): boolean {
  return Object.entries(field["x-ui"]?.show_if ?? {}).every(([name, values]) => values.includes(siblings[name]));
}

/** The widget for a resolved schema that names none. */
export function widgetByType(schema: JsonSchema): string {
  if (schema.enum) return "select";
  if (schema.type === "boolean") return "switch";
  if (schema.type === "number" || schema.type === "integer") return "number";
  if (schema.type === "array") return "list";
  if (schema.type === "object") return schema.properties ? "object" : "key_value";
  if (schema.type !== "string") return "expression";
  if (schema.format === "date" || schema.format === "date-time") return "datetime";
  return schema.format === "password" ? "password" : "text";
}

/** A copy with one key set, or left out if the value is undefined. */
export function withKey<T extends object>(object: T, key: string, value: unknown): T {
  const copy = { ...object, [key]: value };
  if (value === undefined) delete copy[key as keyof typeof copy];
  return copy;
}
