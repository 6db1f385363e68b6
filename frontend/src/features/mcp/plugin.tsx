import { IconPlugConnected } from "@tabler/icons-react";
import { lazy } from "react";
import { BUILDERS } from "@/api/session";
import type { Plugin } from "@/plugins";

export default {
  // /mcp itself is the MCP endpoint.
  routes: [{ path: "/station", page: () => import("./StationPage"), roles: BUILDERS }],
  nav: [
    { to: "/station", label: ["MCP Station", "MCP 스테이션"], icon: IconPlugConnected, order: 70, roles: BUILDERS },
  ],
  widgets: {
    mcp_server: lazy(() => import("./widgets").then(({ ServerWidget }) => ({ default: ServerWidget }))),
    mcp_tool: lazy(() => import("./widgets").then(({ ToolWidget }) => ({ default: ToolWidget }))),
    mcp_arguments: lazy(() => import("./widgets").then(({ ArgumentsWidget }) => ({ default: ArgumentsWidget }))),
  },
} satisfies Plugin;
