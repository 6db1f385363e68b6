import { Button, CloseButton, Group, Stack, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useContext } from "react";
import { asText, isRecord } from "@/api/json";
import { Fields } from "@/form/Fields";
import { resolve } from "@/form/schema";
import { FormContext } from "@/form/scope";
import { t, tx } from "@/i18n";
import type { WidgetProps } from "@/plugins";

/** One card for each source of tools. Its kind is chosen by the button that adds it. */
export default function ToolsWidget({ value, onChange, schema, path, label, disabled }: WidgetProps) {
  const source = resolve(schema.items, useContext(FormContext).root);
  const { kind, ...properties } = source.properties ?? {};
  const kinds = kind["x-ui"]?.choices ?? {};
  const tools = Array.isArray(value) ? value.filter(isRecord) : [];

  return (
    <Stack gap={8} role="group" aria-label={label}>
      {tools.map((tool, index) => {
        const chosen = asText(tool.kind ?? kind.default);
        const title = kinds[chosen] ? tx(kinds[chosen]) : chosen;
        return (
          <div className="form-card" key={index}>
            <Group justify="space-between" mb={4}>
              <Text size="sm" fw={600}>
                {title}
              </Text>
              <CloseButton
                size="sm"
                disabled={disabled}
                aria-label={t(`Remove ${title}`, `${title} 삭제`)}
                onClick={() => onChange(tools.toSpliced(index, 1))}
              />
            </Group>
            <Fields
              schema={{ ...source, properties }}
              value={{ ...tool, kind: chosen }}
              onChange={(next) => onChange(tools.with(index, next))}
              path={`${path}.${index}`}
              expressions={false}
            />
          </div>
        );
      })}
      <Group gap={6}>
        {Object.entries(kinds).map(([name, title]) => (
          <Button
            key={name}
            variant="default"
            size="compact-sm"
            disabled={disabled}
            leftSection={<IconPlus size={14} />}
            onClick={() => onChange([...tools, { kind: name }])}
          >
            {tx(title)}
          </Button>
        ))}
      </Group>
    </Stack>
  );
}
