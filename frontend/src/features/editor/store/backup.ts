import { parseJson, toJson } from "@/api/json";
import type { WorkflowDocument } from "@/graph/document";

export interface Unsaved {
  /** The revision that the edits were made against. */
  revision: number;
  document: WorkflowDocument;
}

/** Edits that the server has not confirmed, kept in the browser in case the page closes. Each tab has its own. */
export function backupFor(userId: number, workflowId: string) {
  const prefix = `xgen-unsaved/${userId}/${workflowId}/`;
  let key = prefix + Math.random().toString(36).slice(2);
  return {
    /** Take over what an earlier page left behind. */
    recover(): Unsaved | undefined {
      const left = Object.keys(localStorage).find((name) => name.startsWith(prefix));
      if (!left) return undefined;
      key = left;
      return parseJson<Unsaved>(localStorage.getItem(left)!);
    },
    /** False if the browser has no room for it. */
    keep(unsaved: Unsaved): boolean {
      try {
        localStorage.setItem(key, toJson(unsaved));
        return true;
      } catch {
        return false;
      }
    },
    drop: () => localStorage.removeItem(key),
  };
}

export type Backup = ReturnType<typeof backupFor>;
