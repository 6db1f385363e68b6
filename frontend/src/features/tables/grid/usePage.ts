import { keepPreviousData, queryOptions, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "@/api/client";
import type { Schemas, TableHandle } from "@/api/types";
import { isWhole, type View } from "./view";

/** As many as a handle carries, so that the first page needs no request. */
export const PAGE_ROWS = 50;

export const tablePath = (table: TableHandle, rest: string) => `/tables/${encodeURIComponent(table.id)}/${rest}`;

function pageQuery(table: TableHandle, view: View, page: number) {
  const body = { ...view, offset: (page - 1) * PAGE_ROWS, limit: PAGE_ROWS };
  const inHandle = page === 1 && isWhole(view) && table.rows.length >= Math.min(table.row_count, PAGE_ROWS);
  return queryOptions({
    queryKey: ["table", table.id, body],
    queryFn: ({ signal }) => api.post<Schemas["TablePage"]>(tablePath(table, "rows"), body, { signal }),
    initialData: inHandle ? { rows: table.rows, total: table.row_count } : undefined,
    staleTime: Infinity,
  });
}

export function usePage(table: TableHandle, view: View, page: number) {
  const client = useQueryClient();
  const current = useQuery({ ...pageQuery(table, view, page), placeholderData: keepPreviousData });
  const hasNext = !current.isPlaceholderData && (current.data?.total ?? 0) > page * PAGE_ROWS;
  useEffect(() => {
    if (hasNext && page > 1) void client.prefetchQuery(pageQuery(table, view, page + 1));
  }, [client, hasNext, page, table, view]);
  return current;
}
