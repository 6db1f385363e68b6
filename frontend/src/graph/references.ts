import { isRecord } from "@/api/json";
import { fieldsOf, typeOf, type GraphNode, type NodeTypes } from "./document";

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const IS_NAME = new RegExp(`^${NAME}$`, "u");
export const EXPRESSION = new RegExp(String.raw`\{\{(?:${STRING}|[^"'])*?\}\}`, "gu");
const ROOT_NAME = new RegExp(String.raw`${STRING}|(?<![.\p{L}\p{N}_])(${NAME})(?![\p{L}\p{N}_]|\s*(?:\(|=[^=]))`, "gu");
const SQL_TOKEN = new RegExp(String.raw`${EXPRESSION.source}|'[^']*'|--.*|"([^"]*)"|(${NAME})`, "gu");
const BEFORE_TABLE = /\b(?:from|join|pivot|unpivot|summarize)\s+(?:[^\s,()]+(?:\s+(?:as\s+)?\w+)?\s*,\s*)*$/i;
const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

export type Path = (string | number)[];

export function isName(text: string): boolean {
  return IS_NAME.test(text) && !KEYWORDS.has(text) && text === text.normalize("NFKC");
}

/** `read1.table.rows[0]["절도 발생"]` */
export function referenceTo([node, ...path]: Path): string {
  const step = (key: string | number) =>
    typeof key === "string" && isName(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  return node + path.map(step).join("");
}

const STEP = String.raw`\.(${NAME})|\[(\d+|"(?:[^"\\]|\\["\\])*")\]`;
export const REFERENCE = new RegExp(`${NAME}(?:${STEP})*`, "u");

/** The reverse of `referenceTo`; undefined for any other expression. */
export function parseReference(text: string): Path | undefined {
  if (REFERENCE.exec(text)?.[0] !== text) return undefined;
  const steps = [...text.matchAll(new RegExp(STEP, "gu"))].map(([, name, key]) => name ?? JSON.parse(key));
  return [/^[^.[]+/.exec(text)![0], ...steps];
}

/** What is between the braces, if the value is exactly one expression. */
export function soleExpression(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  const text = value.trim();
  return text.match(EXPRESSION)?.[0] === text ? text.slice(2, -2).trim() : undefined;
}

function inExpressions(value: unknown, renamed: ReadonlyMap<string, string>): unknown {
  if (Array.isArray(value)) return value.map((item) => inExpressions(item, renamed));
  if (isRecord(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inExpressions(item, renamed)]));
  }
  if (typeof value !== "string") return value;
  return value.replace(EXPRESSION, (found) => found.replace(ROOT_NAME, (token, name) => renamed.get(name) ?? token));
}

/** SQL names a table by its node's id. A column of the same name is left alone. */
function inSql(query: string, renamed: ReadonlyMap<string, string>): string {
  return query.replace(SQL_TOKEN, (token: string, quoted: string, bare: string, at: number) => {
    const name = renamed.get(quoted ?? bare);
    if (!name || query[at - 1] === ".") return token;
    const isTable = query[at + token.length] === "." || BEFORE_TABLE.test(query.slice(0, at));
    return isTable ? token.replace(quoted ?? bare, name) : token;
  });
}

/** The node, with its references following the given changes of id. */
export function withReferences(node: GraphNode, types: NodeTypes, renamed: ReadonlyMap<string, string>): GraphNode {
  const fields = fieldsOf(typeOf(types, node));
  const params = Object.entries(node.params).map(([name, value]) => {
    const ui = fields[name]?.["x-ui"];
    const followed = ui?.embed === "off" ? value : inExpressions(value, renamed);
    return [name, ui?.widget === "sql" && typeof followed === "string" ? inSql(followed, renamed) : followed];
  });
  return { ...node, params: Object.fromEntries(params) };
}
