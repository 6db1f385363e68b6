import { api, ApiError } from "@/api/client";
import type { Schemas, Workflow } from "@/api/types";
import { isSameDocument } from "@/graph/compare";
import type { WorkflowDocument } from "@/graph/document";
import { openDocument } from "@/graph/open";
import { t } from "@/i18n";
import type { Backup } from "./backup";
import type { EditorStore } from "./state";

const PAUSE_MS = 500;
const RETRY_MS = 2000;
const PATIENCE_MS = 30_000;

/** Saves one workflow's draft, one request at a time. It is bound to that workflow, and outlives the page. */
export function autosave(store: EditorStore, backup: Backup) {
  const path = `/workflows/${store.getState().workflow.id}`;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let saving: Promise<void> | undefined;
  /** Drafts that were sent but never answered. The server may hold any of them. */
  let unanswered: WorkflowDocument[] = [];

  const isDirty = () => store.getState().document !== store.getState().saved;

  function saveLater(delay: number) {
    clearTimeout(timer);
    timer = setTimeout(() => void flush(), delay);
  }

  function confirm(saved: WorkflowDocument, { revision, validation }: Schemas["Saved"]) {
    unanswered = [];
    const workflow = { ...store.getState().workflow, name: saved.name, has_unpublished_changes: true };
    store.setState({ saved, revision, validation, workflow, saveError: undefined });
  }

  async function theirs() {
    const workflow = await api.get<Workflow>(path);
    return { ...workflow, document: openDocument(workflow.document, store.getState().types) };
  }

  /** False if another's save came first. */
  async function send(): Promise<boolean> {
    const { document, revision } = store.getState();
    backup.keep({ revision, document });
    if (unanswered.at(-1) !== document) unanswered.push(document);
    try {
      confirm(document, await api.put(path, { revision, document }, { signal: AbortSignal.timeout(PATIENCE_MS) }));
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      const stored = await theirs();
      const ours = unanswered.findLast((sent) => isSameDocument(sent, stored.document));
      if (!ours) return false;
      confirm(ours, stored);
    }
    return true;
  }

  async function saveAll() {
    try {
      while (isDirty() || unanswered.length) {
        if (!(await send())) return store.setState({ saveState: "conflict" });
      }
      backup.drop();
      store.setState({ saveState: "saved" });
    } catch (error) {
      const isRefusal = error instanceof ApiError && error.status >= 400 && error.status < 500;
      store.setState({ saveState: isRefusal ? "refused" : "offline", saveError: (error as Error).message });
      if (!isRefusal) saveLater(RETRY_MS);
    }
  }

  /** Never rejects: the outcome is in `saveState`. */
  async function flush(): Promise<void> {
    clearTimeout(timer);
    if (store.getState().saveState === "conflict") keepLocally();
    else await (saving ??= saveAll().finally(() => (saving = undefined)));
  }

  function keepLocally(): boolean {
    const { document, revision } = store.getState();
    return !isDirty() || backup.keep({ revision, document });
  }

  store.subscribe((now, before) => {
    if (now.document === before.document) return;
    if (now.saveState === "saved") store.setState({ saveState: "saving" });
    saveLater(PAUSE_MS);
  });

  return {
    flush,
    isDirty,
    keepLocally,
    theirs,

    /** Rejects unless the server then holds the draft. */
    async save(): Promise<void> {
      await flush();
      const { saveState, saveError } = store.getState();
      if (saveState === "conflict")
        throw new Error(t("Choose which changes to keep first.", "먼저 어느 쪽 변경을 남길지 고르세요."));
      if (saveState === "offline" || saveState === "refused") throw new Error(saveError);
    },

    /** End a conflict. Either way, the other side is one undo away. */
    async settle(keep: "mine" | "theirs"): Promise<void> {
      const stored = await theirs();
      const { document: mine, past } = store.getState();
      const [document, other] = keep === "mine" ? [mine, stored.document] : [stored.document, mine];
      confirm(stored.document, stored);
      store.setState({
        document,
        past: [...past, other],
        future: [],
        selected: [],
        inspected: undefined,
        saveState: "saving",
      });
      await flush();
    },
  };
}
