import { Select } from "@mantine/core";
import { useSearchParams } from "react-router";
import { useAll } from "@/api/queries";
import type { WorkflowSummary } from "@/api/types";
import { t } from "@/i18n";
import { Page } from "@/ui/Page";
import { RunList } from "./RunList";

export default function RunsPage() {
  const [query, setQuery] = useSearchParams();
  const names = new Map(useAll<WorkflowSummary>("/workflows").map(({ id, name }) => [id, name]));
  const label = t("Workflow", "워크플로");
  const filter = (
    <Select
      size="xs"
      w={240}
      searchable
      clearable
      limit={100}
      aria-label={label}
      placeholder={label}
      data={[...names].map(([value, name]) => ({ value, label: name }))}
      value={query.get("workflow")}
      onChange={(workflow) => setQuery(workflow ? { workflow } : {})}
    />
  );
  return (
    <Page title={t("Runs", "실행 기록")}>
      <RunList workflow={query.get("workflow")} nameOf={(id) => names.get(id) ?? "…"} filter={filter} />
    </Page>
  );
}
