import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { ApiError } from "@/api/client";
import { SESSION_KEY } from "@/api/session";
import { notifyError } from "@/ui/notify";

function noticeSignOut(error: Error): void {
  if (error instanceof ApiError && error.status === 401) void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
}

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The server may be on this machine, so being offline says nothing.
      networkMode: "always",
      retry: (failures, error) => failures < 2 && error instanceof ApiError && (!error.status || error.status >= 500),
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({ onError: (error, query) => query.queryKey !== SESSION_KEY && noticeSignOut(error) }),
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      noticeSignOut(error);
      if (!mutation.options.onError && !mutation.meta?.quiet) notifyError(error);
    },
  }),
});
