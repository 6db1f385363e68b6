import { parseNumeric } from "@/api/json";
import { REFERENCE, soleExpression } from "./references";

export const COMPARISONS = ["==", "!=", ">", ">=", "<", "<="] as const;

/** How each operator is written, with `L` and `R` for its sides. */
const FORMS = {
  ...(Object.fromEntries(COMPARISONS.map((sign) => [sign, `L ${sign} R`])) as Record<
    (typeof COMPARISONS)[number],
    string
  >),
  contains: "contains(L, R)",
  lacks: "not contains(L, R)",
  starts: "starts_with(L, R)",
  empty: "is_empty(L)",
  filled: "not is_empty(L)",
  yes: "L",
  no: "not L",
};

export type Operator = keyof typeof FORMS;

/** Both sides are source text. */
export interface Clause {
  left: string;
  operator: Operator;
  right: string;
}

export interface Condition {
  joiner: "and" | "or";
  clauses: Clause[];
}

const STRING = String.raw`"(?:[^"\\]|\\["\\nt])*"`;
const OPERAND = String.raw`${STRING}|'[^'\\]*'|-?\d+(?:\.\d+)?|${REFERENCE.source}`;
const PATTERNS = Object.entries(FORMS).map(([operator, form]) => {
  const escaped = form.replace(/[()]/g, "\\$&").replace("not ", "not\\s+").replaceAll(" ", "\\s*");
  const source = escaped.replace(/[LR]/g, (side) => `(?<${side}>${OPERAND})`);
  return [operator as Operator, new RegExp(`^${source}(?:\\s+(?<joiner>and|or)\\s+(?=.)|$)`, "u")] as const;
});

export function takesValue(operator: Operator): boolean {
  return FORMS[operator].includes("R");
}

/** Undefined if it is more than the builder can show. */
export function parseCondition(value: unknown): Condition | undefined {
  let rest = value === undefined || value === "" ? "" : soleExpression(value);
  if (rest === undefined) return undefined;
  const clauses: Clause[] = [];
  const joiners = new Set<string>();
  while (rest) {
    const found = PATTERNS.find(([, pattern]) => pattern.test(rest!));
    if (!found) return undefined;
    const match: RegExpExecArray = found[1].exec(rest)!;
    const { L: left, R: right = "", joiner } = match.groups!;
    clauses.push({ left, operator: found[0], right });
    if (joiner) joiners.add(joiner);
    rest = rest.slice(match[0].length);
  }
  return joiners.size > 1 ? undefined : { joiner: joiners.has("or") ? "or" : "and", clauses };
}

/** Clauses with nothing chosen on the left are left out. */
export function writeCondition({ joiner, clauses }: Condition): string | undefined {
  const parts = clauses
    .filter(({ left }) => left)
    .map(({ left, operator, right }) =>
      FORMS[operator].replace(/[LR]/g, (side) => (side === "L" ? left : right || '""')),
    );
  return parts.length ? `{{ ${parts.join(` ${joiner} `)} }}` : undefined;
}

/** What a person typed, as source text. Digits stay text when they are compared with text. */
export function operandFrom(typed: string, comparedWithText: boolean): string {
  const number = comparedWithText ? undefined : parseNumeric(typed.replace(/^(-?\d+)\.$/, "$1"));
  return soleExpression(typed) ?? (number === undefined ? JSON.stringify(typed) : String(number));
}

export function operandText(source: string): string {
  if (source.startsWith("'")) return source.slice(1, -1);
  if (source.startsWith('"')) return JSON.parse(source);
  return source === "" || /^-?\d/.test(source) ? source : `{{ ${source} }}`;
}
