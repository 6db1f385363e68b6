import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { isTable, type Catalogue } from "@/api/types";
import { t, tx } from "@/i18n";
import type { NodeScope } from "../scope";
import { dataOf, flatten, written } from "./data";

export interface Vocabulary {
  scope: NodeScope | null;
  functions: Catalogue["functions"];
  language: string;
  /** The functions of a table formula, such as "left(text, n)". */
  signatures?: string[];
  expressions: boolean;
}

const NEAREST_SOURCES = 60;

export function isWithinBraces(state: EditorState, at: number): boolean {
  const before = state.sliceDoc(0, at);
  return before.lastIndexOf("{{") > before.lastIndexOf("}}");
}

/** Writes the choice, and the closing braces if there are none yet. */
function closing(text: string, tail = "") {
  return (view: EditorView, _: Completion, from: number, to: number) => {
    const isClosed = /^(?:(?!\{\{)[^])*\}\}/.test(view.state.sliceDoc(to));
    const head = (view.state.sliceDoc(from - 2, from) === "{{" ? " " : "") + text;
    const insert = head + tail + (isClosed ? "" : " }}");
    const anchor = from + (tail ? head : insert).length;
    view.dispatch({ changes: { from, to, insert }, selection: { anchor }, userEvent: "input.complete" });
  };
}

function inExpression(context: CompletionContext, { scope, functions }: Vocabulary): CompletionResult | null {
  const word = context.matchBefore(/[\p{L}\p{N}_.[\]]*/u)!;
  const justOpened = context.matchBefore(/\{\{ ?|\(/) !== null;
  const inString = context.state.sliceDoc(0, context.pos).split("{{").at(-1)!.split(/["']/).length % 2 === 0;
  if (inString || /^\d/.test(word.text) || (!word.text && !justOpened && !context.explicit)) return null;
  const sources = scope?.sources.slice(0, word.text ? undefined : NEAREST_SOURCES) ?? [];
  const data = sources.flatMap((source, rank) =>
    flatten(dataOf(source), rank < NEAREST_SOURCES ? 4 : 1).map((datum, index): Completion => ({
      label: datum.expression,
      detail: datum.hint,
      section: { name: `${source.title} (${source.id})`, rank },
      boost: -Math.min(index, 98),
      apply: closing(datum.expression),
    })),
  );
  const section = { name: t("Functions", "함수"), rank: sources.length };
  const calls = functions.map((each): Completion => ({
    label: each.name,
    detail: tx(each.description),
    info: each.example,
    section,
    apply: closing(`${each.name}(`, ")"),
  }));
  return { from: word.from, options: [...data, ...calls] };
}

/** Tables and columns, written as SQL or a formula wants them. */
function inQuery(
  context: CompletionContext,
  { scope, language, signatures = [] }: Vocabulary,
): CompletionResult | null {
  const word = context.matchBefore(/["[]?[\p{L}\p{N}_]*/u)!;
  const opens = /^["[]/.test(word.text);
  const closesQuote = word.text[0] === '"' && context.state.sliceDoc(0, word.from).split('"').length % 2 === 0;
  if (!scope || closesQuote || (!word.text && !context.explicit)) return null;
  const tables = language === "sql" ? scope.sources.filter((source) => source.givesTable) : [];
  const known = [scope.table(), ...tables.map((source) => source.outputs?.table)].filter(isTable);
  const columns = new Map(known.flatMap((table) => table.columns.map(({ name, type }) => [name, type])));
  const options = [...columns].map(([label, detail]): Completion => ({
    label,
    detail,
    apply(view, _, __, to) {
      const insert = written({ expression: "", column: label }, language);
      const changes = { from: word.from, to, insert };
      view.dispatch({ changes, selection: { anchor: word.from + insert.length }, userEvent: "input.complete" });
    },
  }));
  const names = opens ? [] : tables.map(({ id, title }) => ({ label: id, detail: title }));
  const calls = opens ? [] : signatures.map((label) => ({ label, apply: label.replace(/\(.*/, "("), boost: -1 }));
  return { from: word.from + Number(opens), options: [...options, ...names, ...calls] };
}

export function complete(context: CompletionContext, vocabulary: Vocabulary): CompletionResult | null {
  if (vocabulary.expressions && isWithinBraces(context.state, context.pos)) return inExpression(context, vocabulary);
  return ["sql", "formula"].includes(vocabulary.language) ? inQuery(context, vocabulary) : null;
}
