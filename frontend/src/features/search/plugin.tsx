import { IconBooks } from "@tabler/icons-react";
import { lazy } from "react";
import { isRecord } from "@/api/json";
import { BUILDERS } from "@/api/session";
import type { Plugin } from "@/plugins";

function isPassageList(value: unknown): boolean {
  const isPassage = (item: unknown) =>
    isRecord(item) && "keyword_rank" in item && ["citation", "text"].every((key) => typeof item[key] === "string");
  return Array.isArray(value) && value.length > 0 && value.every(isPassage);
}

export default {
  routes: [
    { path: "/collections", page: () => import("./CollectionsPage"), roles: BUILDERS },
    { path: "/collections/:id", page: () => import("./CollectionPage"), roles: BUILDERS },
  ],
  nav: [{ to: "/collections", label: ["Collections", "컬렉션"], icon: IconBooks, order: 45, roles: BUILDERS }],
  widgets: { collection: lazy(() => import("./CollectionWidget")) },
  viewers: [{ matches: isPassageList, view: lazy(() => import("./PassagesView")) }],
} satisfies Plugin;
