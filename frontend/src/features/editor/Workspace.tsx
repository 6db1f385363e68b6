import { useEffect } from "react";
import { useLocation, useNavigate } from "react-router";
import { api } from "@/api/client";
import { hasEnded, type Page, type Run } from "@/api/types";
import { t } from "@/i18n";
import { Dock } from "@/ui/Dock";
import { Dialogs } from "./Dialogs";
import { EditorCanvas } from "./EditorCanvas";
import { DataPanel } from "./inspector/DataPanel";
import { InspectedScope } from "./inspector/InspectedScope";
import { Inspector } from "./inspector/Inspector";
import { Rail, SidePanel } from "./Rail";
import { RunResult } from "./RunResult";
import { SaveBanner } from "./SaveStatus";
import { useEditor, useEditorState, type Editor } from "./store/editor";
import { TopBar } from "./TopBar";
import { useShortcuts } from "./useShortcuts";

/** What another page asks the editor to do on arrival. */
export interface Arrival {
  files?: File[];
  open?: string;
}

/** A run goes on when its page closes, so on return the editor picks it up again. */
async function watchUnfinishedRun(editor: Editor, signal: AbortSignal) {
  const watched = editor.store.getState().runId;
  if (watched) return editor.watchRun(watched);
  const { items } = await api.get<Page<Run>>("/runs", { workflow: editor.id, trigger: "editor", limit: 1 }, signal);
  if (items[0] && !hasEnded(items[0].status) && !editor.store.getState().runId) editor.watchRun(items[0].id);
}

/** Draws nothing, so that what it watches draws nothing else again. */
function Behaviour() {
  const editor = useEditor();
  const arrival: Arrival | null = useLocation().state;
  const navigate = useNavigate();
  useShortcuts();
  useEffect(() => {
    const leaving = new AbortController();
    void editor.refreshSamples();
    watchUnfinishedRun(editor, leaving.signal).catch(() => {});
    return () => {
      leaving.abort();
      editor.stopWatching();
    };
  }, [editor]);
  useEffect(() => {
    if (!arrival) return;
    void navigate(".", { replace: true });
    if (arrival.files) void editor.dropFiles(arrival.files);
    if (editor.store.getState().document.nodes.some(({ id }) => id === arrival.open)) editor.open(arrival.open!);
  }, [arrival, editor, navigate]);
  return null;
}

export function Workspace() {
  const inspected = useEditorState((state) => state.inspected);
  const panel = useEditorState((state) => state.panel);
  const runId = useEditorState((state) => state.runId);

  return (
    <div className="workspace">
      <TopBar />
      <SaveBanner />
      <main className="workspace-body">
        <Rail />
        <div className="workspace-middle">
          <EditorCanvas />
          {(inspected || runId) && (
            <Dock side="bottom" label={t("Data", "데이터")}>
              <InspectedScope>{inspected ? <DataPanel key={inspected} /> : <RunResult />}</InspectedScope>
            </Dock>
          )}
        </div>
        {(panel || inspected) && (
          <Dock side="right" label={t("Inspector", "속성")}>
            {panel ? (
              <SidePanel id={panel} />
            ) : (
              <InspectedScope>
                <Inspector key={inspected} />
              </InspectedScope>
            )}
          </Dock>
        )}
      </main>
      <Dialogs />
      <Behaviour />
    </div>
  );
}
