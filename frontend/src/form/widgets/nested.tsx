import { ActionIcon, Button, CloseButton, MultiSelect, Stack, TextInput } from "@mantine/core";
import { IconArrowUp, IconPlus } from "@tabler/icons-react";
import { useContext, useState } from "react";
import { asText, isRecord, toJson } from "@/api/json";
import { t, tx } from "@/i18n";
import type { WidgetProps } from "@/plugins";
import { Field } from "../Field";
import { Fields } from "../Fields";
import { resolve } from "../schema";
import { FormContext } from "../scope";
import { control } from "./simple";

function AddButton({ label, disabled, onClick }: { label: string; disabled: boolean; onClick(): void }) {
  if (disabled) return null;
  return (
    <Button
      variant="subtle"
      size="compact-sm"
      leftSection={<IconPlus size={14} />}
      aria-label={t(`Add to ${label}`, `${label} 추가`)}
      style={{ alignSelf: "flex-start" }}
      onClick={onClick}
    >
      {t("Add", "추가")}
    </Button>
  );
}

export function ObjectWidget({ value, onChange, schema, path, expressions, required, label }: WidgetProps) {
  const { root } = useContext(FormContext);
  // An object that may hold one of its own kind is opened by hand, or the form would have no end.
  const [opened, setOpened] = useState(path.split(".").length < 3);
  if (!opened && !isRecord(value)) return <AddButton label={label} disabled={false} onClick={() => setOpened(true)} />;
  return (
    <div className="form-card">
      <Fields
        schema={resolve(schema, root)}
        value={isRecord(value) ? value : {}}
        onChange={(next) => onChange(required || Object.keys(next).length ? next : undefined)}
        path={path}
        expressions={expressions}
      />
    </div>
  );
}

export function ListWidget(props: WidgetProps) {
  const { onChange, label, disabled } = props;
  const item = resolve(props.schema.items, useContext(FormContext).root);
  const blank = item.properties ? {} : "";
  // One that must be filled in starts with a row to fill.
  const given: unknown[] = Array.isArray(props.value) ? props.value : [];
  const items = props.value === undefined && props.required && item.properties ? [blank] : given;

  if (item.enum) {
    const labels = props.schema["x-ui"]?.choices ?? {};
    const values = new Map(item.enum.map((value) => [asText(value), value]));
    return (
      <MultiSelect
        {...control(props)}
        data={[...values.keys()].map((value) => ({ value, label: labels[value] ? tx(labels[value]) : value }))}
        value={items.map(asText)}
        onChange={(chosen) => onChange(chosen.map((value) => values.get(value)))}
      />
    );
  }

  return (
    <Stack gap={6} role="group" aria-label={label}>
      {items.map((value, index) => (
        <div className="form-row" key={index}>
          <Field
            unlabelled
            required
            label={`${label} ${index + 1}`}
            schema={item}
            value={value}
            onChange={(next) => onChange(items.with(index, next ?? blank))}
            path={`${props.path}.${index}`}
            siblings={props.siblings}
            expressions={props.expressions}
          />
          {!disabled && (
            <Stack gap={0}>
              <CloseButton
                size="sm"
                aria-label={t(`Remove ${label} ${index + 1}`, `${label} ${index + 1} 삭제`)}
                onClick={() => onChange(items.toSpliced(index, 1))}
              />
              {index > 0 && item.properties && (
                <ActionIcon
                  size="sm"
                  aria-label={t("Move up", "위로 이동")}
                  onClick={() => onChange(items.toSpliced(index - 1, 2, value, items[index - 1]))}
                >
                  <IconArrowUp size={14} />
                </ActionIcon>
              )}
            </Stack>
          )}
        </div>
      ))}
      <AddButton label={label} disabled={disabled} onClick={() => onChange([...given, blank])} />
    </Stack>
  );
}

type Pair = [string, unknown];

/** A row whose name is blank, or repeats an earlier one, stays on the screen but is not part of the value. */
function named(pairs: Pair[]): Record<string, unknown> {
  return Object.fromEntries(pairs.filter(([key], index) => key && pairs.findIndex(([k]) => k === key) === index));
}

export function KeyValueWidget({ value, onChange, schema, path, label, disabled, expressions, siblings }: WidgetProps) {
  const object = isRecord(value) ? value : {};
  const [typed, setTyped] = useState<Pair[]>([]);
  const pairs = toJson(named(typed)) === toJson(object) ? typed : Object.entries(object);
  const change = (next: Pair[]) => {
    setTyped(next);
    onChange(named(next));
  };
  const inner = isRecord(schema.additionalProperties) ? schema.additionalProperties : {};

  return (
    <Stack gap={6} role="group" aria-label={label}>
      {pairs.map(([key, entry], index) => (
        <div className="form-row" key={index}>
          <TextInput
            className="form-key"
            aria-label={t(`Name ${index + 1}`, `이름 ${index + 1}`)}
            placeholder={t("Name", "이름")}
            disabled={disabled}
            value={key}
            error={key !== "" && pairs.findIndex(([k]) => k === key) < index && t("Already used", "이미 쓴 이름")}
            onChange={(event) => change(pairs.with(index, [event.currentTarget.value, entry]))}
          />
          <Field
            unlabelled
            label={t(`Value ${index + 1}`, `값 ${index + 1}`)}
            schema={inner}
            value={entry}
            onChange={(next) => {
              const name = key || (/^\{\{[^{}]*?([\p{L}\p{N}_]+)\W*\}\}$/u.exec(asText(next))?.[1] ?? "");
              change(pairs.with(index, [name, next ?? ""]));
            }}
            path={`${path}.${key}`}
            siblings={siblings}
            expressions={expressions}
          />
          {!disabled && (
            <CloseButton
              size="sm"
              aria-label={t(`Remove ${key}`, `${key} 삭제`)}
              onClick={() => change(pairs.toSpliced(index, 1))}
            />
          )}
        </div>
      ))}
      <AddButton label={label} disabled={disabled} onClick={() => setTyped([...pairs, ["", ""]])} />
    </Stack>
  );
}
