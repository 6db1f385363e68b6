import { useWindowEvent } from "@mantine/hooks";
import { toJson } from "@/api/json";
import { readPasted } from "@/graph/clipboard";
import type { Text } from "@/i18n";
import { isComposing, isTyping } from "@/ui/keys";
import { useEditor, type Editor } from "./store/editor";
import { focusNode, useCommands } from "./useCommands";

type Commands = ReturnType<typeof useCommands>;

interface Shortcut {
  keys: string[];
  label: Text;
  /** Without it, the browser or the canvas does it. */
  act?(editor: Editor, commands: Commands): unknown;
  whileTyping?: boolean;
}

const onNode = (act: "runNode" | "runUntil") => (editor: Editor, commands: Commands) => {
  const node = commands.current();
  if (node) void editor[act](node.id);
};

function focusInspector() {
  document
    .querySelector<HTMLElement>(".inspector-form :is(input, textarea, [contenteditable], button:not(.field-toggle))")
    ?.focus();
}

export const SHORTCUTS: Shortcut[] = [
  { keys: ["N", "Mod+K"], label: ["Add a node", "노드 추가"], act: (_, commands) => commands.addNode() },
  { keys: ["Mod+F"], label: ["Find a node", "노드 찾기"], act: (editor) => editor.show({ kind: "find" }) },
  { keys: ["Tab"], label: ["Go to the next node", "다음 노드로 이동"] },
  { keys: ["Enter"], label: ["Open the node", "노드 열기"] },
  { keys: ["E"], label: ["Edit its parameters", "노드 설정 편집"], act: focusInspector },
  { keys: ["Escape"], label: ["Back to the canvas; close the panel", "캔버스로 돌아가기, 패널 닫기"] },
  { keys: ["Mod+Enter"], label: ["Run all", "전체 실행"], act: (editor) => editor.run(), whileTyping: true },
  { keys: ["Mod+Shift+Enter"], label: ["Run this node", "이 노드 실행"], act: onNode("runNode"), whileTyping: true },
  { keys: ["R"], label: ["Run up to this node", "이 노드까지 실행"], act: onNode("runUntil") },
  { keys: ["Mod+S"], label: ["Save now", "지금 저장"], act: (editor) => editor.flush(), whileTyping: true },
  { keys: ["Mod+Z"], label: ["Undo", "실행 취소"], act: (editor) => editor.undo() },
  { keys: ["Mod+Shift+Z", "Mod+Y"], label: ["Redo", "다시 하기"], act: (editor) => editor.redo() },
  { keys: ["Mod+C", "Mod+X", "Mod+V"], label: ["Copy, cut, paste", "복사, 잘라내기, 붙여넣기"] },
  { keys: ["Mod+D"], label: ["Duplicate", "복제"], act: (editor) => editor.duplicate() },
  {
    keys: ["Delete", "Backspace"],
    label: ["Delete", "삭제"],
    act: (editor) => editor.remove(editor.store.getState().selected),
  },
  { keys: ["Mod+A"], label: ["Select all", "모두 선택"], act: (_, commands) => commands.selectAll() },
  { keys: ["Shift"], label: ["Select several, by click or drag", "클릭하거나 끌어서 여러 개 선택"] },
  { keys: ["← ↑ ↓ →"], label: ["Move the selection", "선택한 것 옮기기"] },
  { keys: ["S"], label: ["Add a sticky note", "메모 추가"], act: (_, commands) => commands.addNote() },
  { keys: ["L"], label: ["Tidy up", "자동 정렬"], act: (_, commands) => commands.tidy() },
  { keys: ["F"], label: ["Fit to view", "화면에 맞추기"], act: (_, commands) => commands.fit() },
  { keys: ["{{"], label: ["Suggest data in a field", "입력란에서 데이터 제안"] },
  { keys: ["?"], label: ["Show these shortcuts", "단축키 보기"], act: (editor) => editor.show({ kind: "shortcuts" }) },
];

/** With a Korean layout, a key goes by its place. */
function nameOf(event: KeyboardEvent): string {
  if (event.key === "?") return "?";
  const key = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code?.replace(/^Key|^Numpad(?=Enter)/, "");
  const held = [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), key].join("+");
}

function isWithin({ target }: Event, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}

function isElsewhere(event: Event): boolean {
  return document.querySelector("[aria-modal=true]") !== null || isWithin(event, "[role=menu], [role=dialog]");
}

export function useShortcuts(): void {
  const editor = useEditor();
  const commands = useCommands();

  useWindowEvent("keydown", (event) => {
    if (isComposing(event) || isElsewhere(event) || event.defaultPrevented) return;
    const name = nameOf(event);
    const inPanel = isWithin(event, ".dock");
    if (name === "Escape") {
      if (!inPanel) return editor.store.setState({ inspected: undefined, panel: undefined });
      (event.target as HTMLElement).blur();
      return focusNode(editor.store.getState().inspected);
    }
    const shortcut = SHORTCUTS.find(({ keys, act }) => act && keys.includes(name));
    if (!shortcut || (isTyping(event.target) && !shortcut.whileTyping)) return;
    // A stray Backspace on a panel's button must not delete the node that it shows.
    if (inPanel && (name === "Backspace" || name === "Delete")) return;
    event.preventDefault();
    shortcut.act!(editor, commands);
  });

  function copy(event: ClipboardEvent): boolean {
    const { selected } = editor.store.getState();
    if (isTyping(event.target) || isElsewhere(event) || !selected.length || getSelection()?.toString()) return false;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", toJson(editor.selection(), 2));
    return true;
  }

  useWindowEvent("copy", (event) => copy(event as ClipboardEvent));
  useWindowEvent("cut", (event) => copy(event as ClipboardEvent) && editor.remove(editor.store.getState().selected));
  useWindowEvent("paste", (event) => {
    if (isTyping(event.target) || isElsewhere(event)) return;
    const text = (event as ClipboardEvent).clipboardData?.getData("text/plain") ?? "";
    const copied = readPasted(text, editor.store.getState().types);
    if (copied) editor.insert(copied, commands.middle());
  });
}
