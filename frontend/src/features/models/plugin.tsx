import { lazy } from "react";
import type { Plugin } from "@/plugins";

export default {
  widgets: {
    model: lazy(() => import("./ModelWidget")),
    choices: lazy(() => import("./ChoicesWidget")),
    tools: lazy(() => import("./ToolsWidget")),
    mcp_tools: lazy(() => import("./McpToolsWidget")),
  },
} satisfies Plugin;
