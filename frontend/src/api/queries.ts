import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api } from "./client";
import type { Catalogue, Page } from "./types";

export const catalogueQuery = {
  queryKey: ["catalogue"],
  queryFn: () => api.get<Catalogue>("/nodes"),
  staleTime: Infinity,
};

export function useCatalogue() {
  return useQuery(catalogueQuery);
}

/** A `{items, next}` list, with the pages loaded so far in `items`. Its query key is `[path, query]`. */
export function usePaged<T>(path: string, query: Record<string, string | null | undefined> = {}) {
  const pages = useInfiniteQuery({
    queryKey: [path, query],
    queryFn: ({ pageParam, signal }) => api.get<Page<T>>(path, { ...query, cursor: pageParam }, signal),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
  const items = useMemo(() => pages.data?.pages.flatMap((page) => page.items) ?? [], [pages.data]);
  return { ...pages, items };
}

/** Every item of a list, for a picker. Empty until it has loaded. */
export function useAll<T>(path: string): T[] {
  const { data } = useQuery({
    queryKey: [path, "all"],
    async queryFn() {
      const pages = [await api.get<Page<T>>(path)];
      while (pages.at(-1)!.next) pages.push(await api.get<Page<T>>(path, { cursor: pages.at(-1)!.next }));
      return pages.flatMap((page) => page.items);
    },
  });
  return data ?? [];
}
