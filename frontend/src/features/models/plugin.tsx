import { lazy } from "react";
import type { Plugin } from "@/plugins";

const BudgetPanel = lazy(() => import("./BudgetPanel"));

export default {
  widgets: {
    model: lazy(() => import("./ModelWidget")),
    choices: lazy(() => import("./ChoicesWidget")),
    tools: lazy(() => import("./ToolsWidget")),
    mcp_tools: lazy(() => import("./McpToolsWidget")),
  },
  nodePanels: [
    { types: ["llm.per_row"], place: "above", panel: lazy(() => import("./SamplePanel")) },
    { types: ["llm.per_row"], place: "above", panel: BudgetPanel },
    {
      types: ["llm.prompt", "llm.classify", "llm.extract", "llm.answer", "agent"],
      place: "below",
      panel: BudgetPanel,
    },
  ],
} satisfies Plugin;
