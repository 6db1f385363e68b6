import { isShown, withDefaults, type JsonSchema } from "@/form/schema";

type Values = Record<string, unknown>;

const NAME: JsonSchema = {
  type: "string",
  "x-ui": {
    title: ["Name", "이름"],
    help: ["Workflows refer to it by this name.", "워크플로에서 이 이름으로 참조합니다."],
  },
};

const RATE_LIMIT: JsonSchema = {
  type: "integer",
  "x-ui": {
    title: ["Most calls a minute", "분당 최대 호출 수"],
    help: ["Shared by all runs. Empty: no limit.", "모든 실행에 함께 적용됩니다. 비우면 제한이 없습니다."],
  },
};

/** A kind's form with the fields that every connection has. Saved secrets are marked, and need not be typed again. */
export function formOf(kind: JsonSchema, savedSecrets: string[], found: Record<string, string[]> = {}): JsonSchema {
  const own = Object.entries(kind.properties ?? {}).map(([name, field]) => {
    const ui = field["x-ui"];
    const options = { ...ui?.options, saved: savedSecrets.includes(name), suggestions: found[name] };
    return [name, { ...field, "x-ui": { ...ui, options } }];
  });
  return {
    ...kind,
    properties: { name: NAME, ...Object.fromEntries(own), rate_limit: RATE_LIMIT },
    required: ["name", ...(kind.required ?? [])],
  };
}

/** What to send. `null` clears a field, so one that is hidden keeps no old secret; a blank secret stays as it is. */
export function bodyOf(form: JsonSchema, values: Values): Values {
  const siblings = withDefaults(form, values);
  const entries = Object.entries(form.properties ?? {}).flatMap(([name, field]) => {
    if (!isShown(field, siblings)) return [[name, null]];
    return values[name] === undefined && field["x-ui"]?.options?.saved ? [] : [[name, values[name] ?? null]];
  });
  return Object.fromEntries(entries);
}

/** "Web API", or "Web API 2" if that is taken. */
export function freeName(wanted: string, taken: string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted} ${number}`;
  return name;
}
