import { ActionIcon, CloseButton, Divider, Tooltip } from "@mantine/core";
import {
  IconChecklist,
  IconHistory,
  IconKeyboard,
  IconNote,
  IconPlus,
  IconSearch,
  IconSettings,
  IconVersions,
} from "@tabler/icons-react";
import { lazy, memo, Suspense } from "react";
import { useShallow } from "zustand/shallow";
import { t, tx } from "@/i18n";
import { contributed, type EditorPanel, type EditorProps } from "@/plugins";
import { Loading } from "@/ui/states";
import { useEditor, useEditorState } from "./store/editor";
import { useCommands } from "./useCommands";

const OWN_PANELS: EditorPanel[] = [
  {
    id: "runs",
    title: ["History", "실행 기록"],
    icon: IconHistory,
    panel: lazy(() => import("./panels/HistoryPanel")),
  },
  {
    id: "versions",
    title: ["Versions", "버전"],
    icon: IconVersions,
    panel: lazy(() => import("./panels/VersionsPanel")),
  },
  { id: "tests", title: ["Tests", "테스트"], icon: IconChecklist, panel: lazy(() => import("./panels/TestsPanel")) },
  {
    id: "settings",
    title: ["Workflow settings", "워크플로 설정"],
    icon: IconSettings,
    panel: lazy(() => import("./panels/SettingsPanel")),
  },
];

export function usePanels(): EditorPanel[] {
  return useEditorState(
    useShallow(({ document }) =>
      [...contributed("editorPanels"), ...OWN_PANELS].filter((each) => each.shown?.(document) ?? true),
    ),
  );
}

export function useEditorProps(): EditorProps {
  const { save, watchRun } = useEditor();
  return useEditorState(useShallow(({ workflow, document }) => ({ workflow, document, save, watchRun })));
}

interface ButtonProps {
  label: string;
  icon: EditorPanel["icon"];
  pressed?: boolean;
  primary?: boolean;
  onClick(): void;
}

function RailButton({ label, icon: Icon, pressed, primary, onClick }: ButtonProps) {
  const look = primary || pressed ? { variant: "light", color: "brand" } : {};
  return (
    <Tooltip label={label} position="right" openDelay={0}>
      <ActionIcon size={34} aria-label={label} aria-pressed={pressed} onClick={onClick} {...look}>
        <Icon size={19} stroke={1.7} />
      </ActionIcon>
    </Tooltip>
  );
}

export const Rail = memo(() => {
  const editor = useEditor();
  const commands = useCommands();
  const open = useEditorState((state) => state.panel);
  const panels = usePanels();
  return (
    <div className="rail" role="group" aria-label={t("Tools", "도구")}>
      <RailButton primary label={t("Add a node", "노드 추가")} icon={IconPlus} onClick={commands.addNode} />
      <RailButton
        label={t("Find a node", "노드 찾기")}
        icon={IconSearch}
        onClick={() => editor.show({ kind: "find" })}
      />
      <RailButton label={t("Add a sticky note", "메모 추가")} icon={IconNote} onClick={commands.addNote} />
      <Divider w={24} my={4} />
      {panels.map(({ id, title, icon }) => (
        <RailButton
          key={id}
          label={tx(title)}
          icon={icon}
          pressed={open === id}
          onClick={() => editor.store.setState({ panel: open === id ? undefined : id })}
        />
      ))}
      <div className="spacer" />
      <RailButton
        label={t("Shortcuts", "단축키")}
        icon={IconKeyboard}
        onClick={() => editor.show({ kind: "shortcuts" })}
      />
    </div>
  );
});

export function SidePanel({ id }: { id: string }) {
  const editor = useEditor();
  const props = useEditorProps();
  const found = usePanels().find((each) => each.id === id);
  return (
    <>
      <div className="dock-head">
        <h2 className="spacer">{found && tx(found.title)}</h2>
        <CloseButton aria-label={t("Close", "닫기")} onClick={() => editor.store.setState({ panel: undefined })} />
      </div>
      <div className="dock-body">
        <Suspense fallback={<Loading />}>{found && <found.panel {...props} />}</Suspense>
      </div>
    </>
  );
}
