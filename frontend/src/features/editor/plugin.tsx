import { lazy } from "react";
import type { Plugin } from "@/plugins";

export default {
  routes: [{ path: "/workflows/:id", page: () => import("./EditorPage"), bare: true }],
  nodePanels: [{ types: ["table.read"], place: "below", panel: lazy(() => import("./inspector/MakeReplaceable")) }],
} satisfies Plugin;
