import { lazy } from "react";
import type { Plugin } from "@/plugins";

export default {
  widgets: {
    model: lazy(() => import("./ModelWidget")),
    choices: lazy(() => import("./ChoicesWidget")),
    tools: lazy(() => import("./ToolsWidget")),
    mcp_tools: lazy(() => import("./McpToolsWidget")),
  },
  nodePanels: [
    { types: ["llm.per_row"], place: "above", panel: lazy(() => import("./SamplePanel")) },
    {
      types: ["llm.prompt", "llm.classify", "llm.extract", "llm.answer", "llm.per_row", "agent"],
      place: "below",
      panel: lazy(() => import("./BudgetPanel")),
    },
  ],
} satisfies Plugin;
