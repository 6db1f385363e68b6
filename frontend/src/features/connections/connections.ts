import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import type { Page, Schemas } from "@/api/types";

export const CONNECTIONS = "/connections";

export type Connection = Schemas["ConnectionOut"];
export type Kind = Schemas["ConnectionKindOut"];
export type TestResult = Schemas["ConnectionTestOut"];

export function useConnections() {
  return useQuery({
    queryKey: [CONNECTIONS],
    queryFn: async () => (await api.get<Page<Connection>>(CONNECTIONS)).items,
  });
}

export function useKinds() {
  return useQuery({
    queryKey: ["/connection-kinds"],
    queryFn: async () => (await api.get<Page<Kind>>("/connection-kinds")).items,
    staleTime: Infinity,
  });
}
