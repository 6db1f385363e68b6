import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";

export type Server = Schemas["McpServerOut"];
export type ServerInput = Required<Schemas["McpServerIn"]>;

export const SERVERS = "/mcp/servers";

export function useServers() {
  return usePaged<Server>(SERVERS);
}

export function kindLabels(): Record<Server["kind"], string> {
  return { stdio: t("Command", "명령"), http: "HTTP", playwright: t("Browser", "브라우저") };
}

/** What to send back to leave a server as it is. Only admins have its settings. */
export function inputOf({ name, kind, max_model_chars, settings }: Server): ServerInput {
  const { target, variables, secrets, idle_seconds } = settings!;
  const kept = Object.fromEntries(secrets.map((secret) => [secret, null]));
  return { name, kind, target, variables, secrets: kept, allowed_tools: null, max_model_chars, idle_seconds };
}
