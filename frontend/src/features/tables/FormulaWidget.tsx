import { Button, Group, Menu, Textarea } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useRef } from "react";
import { asText } from "@/api/json";
import { useNodeScope } from "@/form/scope";
import { useDraftText } from "@/form/useDraftText";
import { t } from "@/i18n";
import type { WidgetProps } from "@/plugins";
import { typeName } from "./columnTypes";

interface Insert {
  text: string;
  hint: string;
}

function InsertMenu({ name, items, onPick }: { name: string; items: Insert[]; onPick(text: string): void }) {
  return (
    <Menu returnFocus={false} position="bottom-start">
      <Menu.Target>
        <Button
          size="compact-xs"
          variant="default"
          rightSection={<IconChevronDown size={12} />}
          disabled={!items.length}
        >
          {name}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={320} style={{ overflowY: "auto" }}>
        {items.map(({ text, hint }) => (
          <Menu.Item key={text} fz="xs" py={3} rightSection={hint} onClick={() => onPick(text)}>
            {text}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export default function FormulaWidget({ id, value, onChange, options, invalid, disabled }: WidgetProps) {
  const [text, setText] = useDraftText(value, onChange, asText, String);
  const box = useRef<HTMLTextAreaElement>(null);
  const columns = (useNodeScope()?.table("table")?.columns ?? []).map(({ name, type }) => ({
    text: `[${name.replaceAll("]", "]]")}]`,
    hint: typeName(type),
  }));
  const functions = (options.functions as string[]).map((call) => ({ text: call, hint: "" }));
  const insert = (inserted: string) => {
    const area = box.current!;
    area.setRangeText(inserted, area.selectionStart, area.selectionEnd, "end");
    setText(area.value);
    area.focus();
  };
  return (
    <>
      <Textarea
        id={id}
        ref={box}
        autosize
        minRows={2}
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
        error={invalid}
        disabled={disabled}
      />
      {!disabled && (
        <Group gap={6} mt={6}>
          <InsertMenu name={t("Insert a column", "열 넣기")} items={columns} onPick={insert} />
          <InsertMenu
            name={t("Insert a function", "함수 넣기")}
            items={functions}
            onPick={(call) => insert(call.replace(/\(.*/, "("))}
          />
        </Group>
      )}
    </>
  );
}
