import { MultiSelect } from "@mantine/core";
import { asText } from "@/api/json";
import { useServers } from "@/features/mcp/servers";
import { control } from "@/form/widgets/simple";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";

export default function McpToolsWidget(props: WidgetProps) {
  const offered = useServers().items.find(({ name }) => name === props.siblings.server)?.tools ?? [];
  const chosen = Array.isArray(props.value) ? props.value.map(asText) : [];
  return (
    <MultiSelect
      {...control(props)}
      searchable
      data={[...new Set([...offered.map(({ name }) => name), ...chosen])]}
      value={chosen}
      onChange={(names) => props.onChange(names.length ? names : undefined)}
      placeholder={chosen.length ? undefined : t("All allowed tools", "허용된 모든 도구")}
    />
  );
}
