import { NodeResizer, type NodeProps } from "@xyflow/react";
import { memo, useState } from "react";
import { t, tx } from "@/i18n";
import { isComposing } from "@/ui/keys";
import { Markdown } from "@/ui/Markdown";
import { useCanvas } from "./context";
import type { NoteNode } from "./toFlow";

const COLOURS = {
  yellow: ["Yellow", "노랑"],
  green: ["Green", "초록"],
  blue: ["Blue", "파랑"],
  pink: ["Pink", "분홍"],
} as const;

export const NoteCard = memo(({ data: { note }, selected }: NodeProps<NoteNode>) => {
  const { actions } = useCanvas();
  const [editing, setEditing] = useState(selected && !note.text);
  const hint = t("Write a note. Markdown works.", "메모를 쓰세요. 마크다운을 쓸 수 있습니다.");

  return (
    <div className="note" data-colour={note.color ?? "yellow"} onDoubleClick={() => setEditing(true)}>
      {actions && editing ? (
        <textarea
          className="nodrag nowheel"
          aria-label={t("Note", "메모")}
          placeholder={hint}
          autoFocus
          // React Flow hands new data over a render late, which would move the caret of a controlled box.
          defaultValue={note.text}
          onChange={(event) => actions.changeNote(note.id, { text: event.currentTarget.value })}
          onBlur={() => setEditing(false)}
          onKeyDown={(event) => {
            if (event.key !== "Escape" || isComposing(event)) return;
            event.currentTarget.closest<HTMLElement>(".react-flow__node")?.focus();
          }}
        />
      ) : (
        <Markdown>{note.text || hint}</Markdown>
      )}
      {actions && selected && (
        <>
          <div className="node-actions nodrag">
            <button className="note-edit" onClick={() => setEditing(true)}>
              {t("Edit", "편집")}
            </button>
            {Object.entries(COLOURS).map(([color, label]) => (
              <button key={color} aria-label={tx(label)} onClick={() => actions.changeNote(note.id, { color })}>
                <span className="note-swatch" data-colour={color} />
              </button>
            ))}
          </div>
          <NodeResizer
            minWidth={120}
            minHeight={56}
            onResizeEnd={(_, { x, y, ...size }) => actions.changeNote(note.id, { position: { x, y }, size })}
          />
        </>
      )}
    </div>
  );
});
