import { useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "@/api/client";
import type { Page, Schemas } from "@/api/types";
import { t } from "@/i18n";
import { groupDigits } from "@/i18n/format";

export type Collection = Schemas["CollectionOut"];
export type CollectionDocument = Schemas["DocumentOut"];
export type Passage = Schemas["Passage"];
export type Question = Schemas["QuestionIn"];
export type ModelChoice = Required<Schemas["ModelChoice"]>;

export const MODES = [
  { mode: "keyword", label: ["Keyword", "키워드"] },
  { mode: "dense", label: ["Meaning", "의미"] },
  { mode: "hybrid", label: ["Both, fused", "결합"] },
] as const;

const WHILE_BUSY_MS = 700;

export function pathOf(id: string, ...rest: string[]): string {
  return ["/collections", id, ...rest].join("/");
}

export function useCollections() {
  return useQuery({
    queryKey: ["/collections"],
    queryFn: async () => (await api.get<Page<Collection>>("/collections")).items,
    refetchInterval: ({ state }) => Boolean(state.data?.some((collection) => collection.busy)) && 2 * WHILE_BUSY_MS,
    refetchOnWindowFocus: "always",
  });
}

export function useCollection(id: string) {
  return useQuery({
    queryKey: [pathOf(id)],
    queryFn: () => api.get<Collection>(pathOf(id)),
    refetchInterval: ({ state }) => Boolean(state.data?.busy) && WHILE_BUSY_MS,
  });
}

/** Fetch again all that is shown of any collection. */
export function useRefresh() {
  const client = useQueryClient();
  return () =>
    client.invalidateQueries({ predicate: ({ queryKey }) => String(queryKey[0]).startsWith("/collections") });
}

export function contents({ documents, passages }: Collection): string {
  const [files, parts] = [groupDigits(documents), groupDigits(passages)];
  return t(
    `${files} ${documents === 1 ? "document" : "documents"}, ${parts} ${passages === 1 ? "passage" : "passages"}`,
    `문서 ${files}개, 구절 ${parts}개`,
  );
}

export function placeOf({ page, row }: { page: number | null; row: number | null }): string {
  return page ? t(`page ${page}`, `${page}쪽`) : row ? t(`row ${row}`, `${row}행`) : "";
}
