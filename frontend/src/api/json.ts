import { isNumber, LosslessNumber, parse, stringify } from "lossless-json";

/** A number that JavaScript would write differently, such as 12345678901234567.89 or 1.50. `String()` gives its digits. */
export { LosslessNumber as ExactNumber };
export type Numeric = number | LosslessNumber;

function toNumeric(digits: string): Numeric {
  const number = Number(digits);
  const written = String(number);
  // Python writes whole floats, such as positions, with ".0".
  return written === digits || `${written}.0` === digits ? number : new LosslessNumber(digits);
}

export function parseJson<T = unknown>(text: string): T {
  return parse(text, null, toNumeric) as T;
}

export function toJson(value: unknown, indent?: number): string {
  return stringify(value, null, indent) ?? "null";
}

/** What a person typed, as an exact number; undefined if it is not one. */
export function parseNumeric(text: string): Numeric | undefined {
  const trimmed = text.trim();
  const bare = /^-?\d{1,3}(,\d{3})+(\.\d+)?$/.test(trimmed) ? trimmed.replaceAll(",", "") : trimmed;
  const digits = bare.replace(/^(-?)\./, "$10.");
  return isNumber(digits) ? toNumeric(digits) : undefined;
}

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === "number" || value instanceof LosslessNumber;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isNumeric(value);
}

/** Any value as text: strings as they are, nothing for null, the rest as JSON. */
export function asText(value: unknown): string {
  if (value === null || value === undefined) return "";
  return typeof value === "string" ? value : toJson(value);
}
