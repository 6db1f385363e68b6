import { IconHistory, IconLogout, IconUserCircle, IconUsersGroup } from "@tabler/icons-react";
import { lazy } from "react";
import type { Plugin } from "@/plugins";

export default {
  routes: [
    { path: "/login", page: () => import("./LoginPage"), public: true },
    { path: "/setup", page: () => import("./SetupPage"), public: true },
    { path: "/logout", page: () => import("./LogoutPage"), public: true },
    { path: "/account", page: () => import("./AccountPage") },
    { path: "/team", page: () => import("./TeamPage"), roles: ["admin"] },
    { path: "/audit", page: () => import("./AuditPage"), roles: ["admin"] },
  ],
  nav: [
    { to: "/team", label: ["Team", "팀"], icon: IconUsersGroup, order: 80, place: "admin", roles: ["admin"] },
    { to: "/audit", label: ["Audit log", "감사 로그"], icon: IconHistory, order: 85, place: "admin", roles: ["admin"] },
    { to: "/account", label: ["Account and tokens", "계정과 토큰"], icon: IconUserCircle, order: 10, place: "account" },
    { to: "/logout", label: ["Sign out", "로그아웃"], icon: IconLogout, order: 99, place: "account" },
  ],
  editorActions: [lazy(() => import("./ShareWorkflow"))],
} satisfies Plugin;
