import { IconPlug } from "@tabler/icons-react";
import { lazy } from "react";
import { BUILDERS } from "@/api/session";
import type { Plugin } from "@/plugins";

export default {
  routes: [{ path: "/connections", page: () => import("./ConnectionsPage"), roles: BUILDERS }],
  nav: [{ to: "/connections", label: ["Connections", "연결"], icon: IconPlug, order: 50, roles: BUILDERS }],
  widgets: {
    connection: lazy(() => import("./ConnectionWidget")),
    suggested: lazy(() => import("./SuggestedWidget")),
    secret: lazy(() => import("./SecretWidget")),
  },
} satisfies Plugin;
