import { useWindowEvent } from "@mantine/hooks";
import { useQueryClient } from "@tanstack/react-query";
import { useCallback, useEffect } from "react";
import { useLocation, useNavigate } from "react-router";
import { api } from "@/api/client";
import { parseJson } from "@/api/json";
import { hasEnded, type Page, type Run } from "@/api/types";
import { openDocument } from "@/graph/open";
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
  /** What a run ran, to show what has changed since. */
  compare?: { title: string; json: string };
}

/** A run goes on when its page closes, so on return the editor picks it up again. */
async function watchUnfinishedRun(editor: Editor, signal: AbortSignal) {
  const watched = editor.store.getState().runId;
  if (watched) return editor.watchRun(watched);
  const latest = { workflow: editor.id, trigger: "editor", limit: 1, outputs: false };
  const { items } = await api.get<Page<Run>>("/runs", latest, signal);
  if (items[0] && !hasEnded(items[0].status) && !editor.store.getState().runId) editor.watchRun(items[0].id);
}

/** A missing connection or file may be added in a dialog or in another tab, which edits nothing here. */
function useRecheckedProblems(editor: Editor) {
  const mutations = useQueryClient().getMutationCache();
  const recheck = useCallback(() => {
    if (editor.store.getState().validation.problems.length) editor.refreshWorkflow().catch(() => {});
  }, [editor]);
  useWindowEvent("focus", recheck);
  useEffect(
    () => mutations.subscribe((event) => event.type === "updated" && event.action.type === "success" && recheck()),
    [mutations, recheck],
  );
}

/** Draws nothing, so that what it watches draws nothing else again. */
function Behaviour() {
  const editor = useEditor();
  const arrival: Arrival | null = useLocation().state;
  const navigate = useNavigate();
  useShortcuts();
  useRecheckedProblems(editor);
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
    if (arrival.compare) {
      const other = openDocument(parseJson(arrival.compare.json), editor.store.getState().types);
      editor.show({ kind: "compare", title: arrival.compare.title, other, restore: true });
    }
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
