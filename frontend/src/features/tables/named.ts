import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api, upload } from "@/api/client";
import type { Reading } from "./reading/ReadingView";

type Saved = { name: string; notes?: Reading["notes"] };

export const TABLES = "/stored-tables";
export const FILES = "/named-files";

/** Upload a file as the new content of an item, or else as a new item with the file's name. */
export function useUpload(path: string, onDone?: (name: string, notes: Reading["notes"]) => void) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: async ({ file, id }: { file: File; id?: string }) => {
      const stored = await upload(file);
      if (id) return api.put<Saved>(`${path}/${id}`, { file: stored.id });
      return api.post<Saved>(path, { file: stored.id, name: stored.name.replace(/(.)\.\w+$/, "$1") });
    },
    onSuccess: async ({ name, notes = [] }) => {
      await client.invalidateQueries({ queryKey: [path] });
      onDone?.(name, notes);
    },
  });
}
