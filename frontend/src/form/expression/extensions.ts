import {
  acceptCompletion,
  autocompletion,
  completionKeymap,
  currentCompletions,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Prec, type Extension } from "@codemirror/state";
import { Decoration, dropCursor, EditorView, keymap, tooltips, type KeyBinding } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { EXPRESSION } from "@/graph/references";

const chip = Decoration.mark({ class: "cm-expression" });

export const markExpressions = EditorView.decorations.compute(["doc"], (state) =>
  Decoration.set(
    [...state.doc.toString().matchAll(EXPRESSION)].map(({ 0: text, index }) => chip.range(index, index + text.length)),
  ),
);

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--warn)" },
  { tag: tags.comment, color: "var(--mantine-color-dimmed)", fontStyle: "italic" },
]);

export const GRAMMARS: Record<string, (() => Promise<Extension>) | undefined> = {
  sql: async () => (await import("@codemirror/lang-sql")).PostgreSQL.language,
  json: async () => (await import("@codemirror/lang-json")).jsonLanguage,
  python: async () => (await import("@codemirror/lang-python")).pythonLanguage,
};

// Escape leaves the box unless a list is showing. CodeMirror would also spend it on a lookup that is only pending.
const completionKeys = completionKeymap.map((binding): KeyBinding =>
  binding.key === "Escape"
    ? { ...binding, run: (view) => currentCompletions(view.state).length > 0 && binding.run!(view) }
    : binding,
);

export function basics(multiline: boolean, source: CompletionSource): Extension {
  return [
    history(),
    dropCursor(),
    EditorView.lineWrapping,
    syntaxHighlighting(colours),
    tooltips({ parent: document.body }),
    autocompletion({
      override: [source],
      icons: false,
      interactionDelay: 0,
      activateOnTypingDelay: 30,
      defaultKeymap: false,
    }),
    Prec.highest(keymap.of(completionKeys)),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "Enter", run: () => !multiline },
      // Mod-Enter runs the workflow.
      ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
      ...historyKeymap,
    ]),
  ];
}
