import { MultiSelect, Select, TagsInput } from "@mantine/core";
import { asText } from "@/api/json";
import { useAll } from "@/api/queries";
import type { WorkflowSummary } from "@/api/types";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";
import { control } from "./simple";

const texts = (value: unknown) => (Array.isArray(value) ? value.map(asText) : []);

export function WorkflowWidget(props: WidgetProps) {
  const workflows = useAll<WorkflowSummary>("/workflows");
  const label = ({ name, published_version }: WorkflowSummary) =>
    published_version === null ? `${name} (${t("not published", "게시 안 됨")})` : name;
  return (
    <Select
      {...control(props)}
      searchable
      placeholder={t("Choose a workflow", "워크플로 선택")}
      data={[...new Map(workflows.map((each) => [each.id, { value: each.id, label: label(each) }])).values()]}
      value={asText(props.value) || null}
      onChange={(id) => props.onChange(id ?? undefined)}
    />
  );
}

export function UsersWidget(props: WidgetProps) {
  const names = useAll<{ username: string }>("/users").map((user) => user.username);
  const value = texts(props.value);
  return (
    <MultiSelect
      {...control(props)}
      searchable
      data={[...new Set([...names, ...value])]}
      value={value}
      onChange={props.onChange}
    />
  );
}

export function TagsWidget(props: WidgetProps) {
  return <TagsInput {...control(props)} value={texts(props.value)} onChange={props.onChange} />;
}
