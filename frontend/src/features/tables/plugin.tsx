import { IconDatabase } from "@tabler/icons-react";
import { lazy } from "react";
import { isRecord } from "@/api/json";
import { BUILDERS } from "@/api/session";
import { isTable } from "@/api/types";
import type { Plugin } from "@/plugins";

const widgets = () => import("./widgets");

export default {
  routes: [{ path: "/data", page: () => import("./DataPage"), roles: BUILDERS }],
  nav: [{ to: "/data", label: ["Data", "데이터"], icon: IconDatabase, order: 40, roles: BUILDERS }],
  viewers: [
    { matches: isTable, view: lazy(() => import("./grid/TableView")) },
    {
      matches: (value) =>
        isRecord(value) && value.kind === "chart" && Array.isArray(value.series) && Array.isArray(value.labels),
      view: lazy(() => import("./ChartView")),
    },
    {
      matches: (value) => isRecord(value) && Array.isArray(value.notes) && Array.isArray(value.top_rows),
      view: lazy(() => import("./reading/ReadingView")),
    },
  ],
  widgets: {
    column_types: lazy(async () => ({ default: (await widgets()).ColumnTypesWidget })),
    stored_table: lazy(async () => ({ default: (await widgets()).StoredTableWidget })),
    named_file: lazy(async () => ({ default: (await widgets()).NamedFileWidget })),
  },
  nodePanels: [
    { types: ["table.read"], place: "below", panel: lazy(() => import("./reading/ReadPanel")) },
    { types: ["table.join", "table.compare"], place: "below", panel: lazy(() => import("./MatchPanel")) },
  ],
} satisfies Plugin;
