import { asText, isRecord } from "@/api/json";
import type { NodeType } from "@/api/types";
import { tx } from "@/i18n";
import { fieldsOf, type GraphNode } from "./document";

function brief(value: unknown): string {
  if (Array.isArray(value)) return value.map(brief).filter(Boolean).join(", ");
  if (isRecord(value)) return typeof value.name === "string" ? value.name : Object.values(value).map(brief).join(" ");
  if (typeof value === "boolean") return "";
  return asText(value).slice(0, 200);
}

/** The one line under a node's title. Ids of stored things mean nothing to a reader, so they are left out. */
export function summarise(node: GraphNode, type: NodeType | undefined): string {
  const fields = fieldsOf(type);
  const parts = (type?.summary ?? []).map((name) => {
    const ui = fields[name]?.["x-ui"];
    const value = node.params[name] ?? fields[name]?.default;
    if (isRecord(value) && !value.kind) return Object.keys(value).join(", ");
    if (ui?.choices?.[asText(value)]) return tx(ui.choices[asText(value)]);
    const isStored = (ui?.widget === "file" || ui?.widget === "workflow") && !asText(value).includes("{{");
    return isStored && !isRecord(value) ? "" : brief(value);
  });
  return parts
    .filter(Boolean)
    .join(" · ")
    .replace(/\{\{\s*|\s*\}\}/g, "")
    .replace(/\s+/g, " ");
}
