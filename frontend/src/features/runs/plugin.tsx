import { IconHistory, IconInbox } from "@tabler/icons-react";
import { lazy } from "react";
import type { Plugin } from "@/plugins";

export default {
  routes: [
    { path: "/runs", page: () => import("./RunsPage") },
    { path: "/runs/:id", page: () => import("./RunPage"), bare: true },
    { path: "/approvals", page: () => import("./ApprovalsPage") },
    { path: "/workflows/:id/form", page: () => import("./FormPage") },
  ],
  nav: [
    { to: "/runs", label: ["Runs", "실행 기록"], icon: IconHistory, order: 20 },
    {
      to: "/approvals",
      label: ["Approvals", "승인함"],
      icon: IconInbox,
      order: 30,
      badge: lazy(() => import("./PendingCount")),
    },
  ],
} satisfies Plugin;
