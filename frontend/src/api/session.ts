import { useQuery } from "@tanstack/react-query";
import { api } from "./client";

export type Role = "admin" | "editor" | "runner";

export interface User {
  id: number;
  username: string;
  role: Role;
}

export interface Session {
  user: User | null;
  needs_setup: boolean;
}

export const SESSION_KEY = ["session"];
export const BUILDERS: Role[] = ["admin", "editor"];

export function useSession() {
  return useQuery({ queryKey: SESSION_KEY, queryFn: () => api.get<Session>("/auth/me"), staleTime: 60_000 });
}

/** The signed-in user. Only for pages that need a login. */
export function useUser(): User {
  return useSession().data!.user!;
}
