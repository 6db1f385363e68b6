import { Anchor, Select, Stack, Text } from "@mantine/core";
import { useContext } from "react";
import { asText, isRecord } from "@/api/json";
import type { JsonSchema } from "@/form/schema";
import { SchemaForm } from "@/form/SchemaForm";
import { FormContext } from "@/form/scope";
import { KeyValueWidget } from "@/form/widgets/nested";
import { control } from "@/form/widgets/simple";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";
import { useServers } from "./servers";

function useTools(server: unknown) {
  return useServers().items.find(({ name }) => name === server)?.tools ?? [];
}

/** A name that is no longer offered stays visible, so that the author sees what to replace. */
function NameSelect({ names, placeholder, ...props }: WidgetProps & { names: string[]; placeholder: string }) {
  const value = asText(props.value);
  return (
    <Select
      {...control(props)}
      searchable
      allowDeselect={false}
      placeholder={placeholder}
      data={!value || names.includes(value) ? names : [value, ...names]}
      value={value || null}
      onChange={(name) => props.onChange(name ?? undefined)}
    />
  );
}

export function ServerWidget(props: WidgetProps) {
  const servers = useServers();
  const names = servers.items.map(({ name }) => name);
  return (
    <Stack gap={4}>
      <NameSelect {...props} names={names} placeholder={t("Choose a server", "서버 선택")} />
      {servers.isSuccess && !names.includes(asText(props.value) || names[0]) && (
        <Anchor href="/station" target="_blank" size="xs">
          {t("An admin adds and shares servers in MCP Station", "관리자가 MCP 스테이션에서 서버를 추가하고 공유합니다")}
        </Anchor>
      )}
    </Stack>
  );
}

export function ToolWidget(props: WidgetProps) {
  const tools = useTools(props.siblings.server);
  const chosen = tools.find(({ name }) => name === props.value);
  return (
    <Stack gap={4}>
      <NameSelect {...props} names={tools.map(({ name }) => name)} placeholder={t("Choose a tool", "도구 선택")} />
      {chosen?.description && (
        <Text size="xs" c="dimmed" lineClamp={4} title={chosen.description}>
          {chosen.description}
        </Text>
      )}
    </Stack>
  );
}

export function ArgumentsWidget(props: WidgetProps) {
  const { problems } = useContext(FormContext);
  const tool = useTools(props.siblings.server).find(({ name }) => name === props.siblings.tool);
  const schema = (tool?.input_schema ?? {}) as JsonSchema;
  const value = isRecord(props.value) ? props.value : {};
  const declared = schema.properties ?? {};
  if (!Object.keys(declared).length) return <KeyValueWidget {...props} />;
  // Arguments left from another tool would still be sent, so they get fields in which to clear them.
  const others = Object.keys(value).filter((name) => !Object.hasOwn(declared, name));
  const description = t("Not an argument of this tool. Clear it.", "이 도구의 인수가 아닙니다. 지우세요.");
  const properties = { ...declared, ...Object.fromEntries(others.map((name) => [name, { description }])) };
  return (
    <div className="form-card">
      <SchemaForm
        key={tool?.name}
        schema={{ ...schema, properties }}
        value={value}
        onChange={props.onChange}
        problems={problems}
        path={props.path}
        expressions={props.expressions}
        disabled={props.disabled}
      />
    </div>
  );
}
