import "./codeBox.css";
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView, lineNumbers, placeholder as placeholderText } from "@codemirror/view";
import { ActionIcon, Popover, Tooltip } from "@mantine/core";
import { IconVariablePlus } from "@tabler/icons-react";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { useCatalogue } from "@/api/queries";
import { t } from "@/i18n";
import { useLatest } from "@/ui/useLatest";
import { useNodeScope } from "../scope";
import { complete, isWithinBraces, type Vocabulary } from "./completion";
import { dropped, written, type Picked } from "./data";
import { basics, GRAMMARS, markExpressions } from "./extensions";
import { rememberField } from "./lastField";
import { ReferenceTree } from "./ReferenceTree";

export interface CodeBoxProps {
  id: string;
  label: string;
  text: string;
  onChange(text: string): void;
  /** "text", "sql", "formula", "json" or "python". */
  language: string;
  options?: Record<string, unknown>;
  /** The least number of lines; with 0, Enter adds none. */
  lines: number;
  expressions: boolean;
  invalid?: boolean;
  disabled?: boolean;
  placeholder?: string;
}

/** A text box with highlighting, completion and a picker of upstream data. Only `text` may change once it is drawn. */
export function CodeBox(props: CodeBoxProps) {
  const { text, language, lines, expressions, invalid, disabled } = props;
  const scope = useNodeScope();
  const functions = useCatalogue().data?.functions ?? [];
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const [picking, setPicking] = useState(false);
  const changed = useLatest(props.onChange);
  const signatures = props.options?.functions as string[] | undefined;
  const vocabulary = useLatest((): Vocabulary => ({ scope, functions, language, expressions, signatures }));

  const insert = useLatest((picked: Picked, at?: number) => {
    const view = editor.current!;
    const { from, to } = at === undefined ? view.state.selection.main : { from: at, to: at };
    const added = written(picked, language, isWithinBraces(view.state, from));
    view.dispatch({
      changes: { from, to, insert: added },
      selection: { anchor: from + added.length },
      userEvent: "input",
    });
    view.focus();
  });

  const create = useEffectEvent(() => {
    const grammar = new Compartment();
    const view = new EditorView({
      parent: parent.current!,
      doc: text,
      selection: { anchor: EditorState.create({ doc: text }).doc.length },
      extensions: [
        basics(lines > 0, (context) => complete(context, vocabulary())),
        grammar.of([]),
        expressions ? markExpressions : [],
        language === "python" ? lineNumbers() : [],
        props.placeholder ? placeholderText(props.placeholder) : [],
        EditorView.editable.of(!disabled),
        EditorView.contentAttributes.of({ id: props.id, "aria-label": props.label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions[0].annotation(Transaction.remote)) changed(state.doc.toString());
        }),
        EditorView.domEventHandlers({
          focus: (_, { dom }) => void (expressions && rememberField(dom, insert)),
          drop(event, target) {
            const picked = dropped(event);
            if (picked) insert(picked, target.posAtCoords(event, false));
            return picked !== undefined;
          },
        }),
      ],
    });
    void GRAMMARS[language]?.().then((loaded) => view.dispatch({ effects: grammar.reconfigure(loaded) }));
    return view;
  });

  useLayoutEffect(() => {
    const view = (editor.current = create());
    return () => view.destroy();
  }, []);

  // A change from elsewhere, as by undo. It must never arrive in the middle of a syllable.
  useEffect(() => {
    const view = editor.current!;
    if (view.composing || view.state.doc.toString() === text) return;
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations });
  }, [text]);

  const pickLabel = t("Insert data", "데이터 넣기");
  return (
    <div
      className="code-box"
      data-language={language}
      data-invalid={invalid || undefined}
      style={{ "--lines": lines || 1 } as object}
    >
      <div ref={parent} />
      {expressions && scope && !disabled && (
        <Popover opened={picking} onChange={setPicking} position="bottom-end" width={300} trapFocus>
          <Popover.Target>
            <Tooltip label={pickLabel} disabled={picking}>
              <ActionIcon
                className="code-box-pick"
                size="sm"
                aria-label={pickLabel}
                onClick={() => setPicking(!picking)}
              >
                <IconVariablePlus size={15} />
              </ActionIcon>
            </Tooltip>
          </Popover.Target>
          <Popover.Dropdown p={6} mah={320} style={{ overflowY: "auto" }}>
            <ReferenceTree
              onPick={(picked) => {
                setPicking(false);
                insert(picked);
              }}
            />
          </Popover.Dropdown>
        </Popover>
      )}
    </div>
  );
}
