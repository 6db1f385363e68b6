import { PasswordInput, Select, Switch, TextInput } from "@mantine/core";
import { asText, parseNumeric } from "@/api/json";
import { t, tx } from "@/i18n";
import type { WidgetProps } from "@/plugins";
import { useDraftText } from "../useDraftText";

/** The props that every Mantine input takes from a widget's. */
export function control({ id, invalid, disabled }: WidgetProps) {
  return { id, error: invalid, disabled };
}

export function NumberWidget(props: WidgetProps) {
  // What is not a number is kept as text, for the server to refuse by name.
  const [text, setText] = useDraftText(props.value, props.onChange, asText, (typed) => parseNumeric(typed) ?? typed);
  return (
    <TextInput
      {...control(props)}
      inputMode="decimal"
      autoComplete="off"
      placeholder={asText(props.schema.default)}
      value={text}
      onChange={(event) => setText(event.currentTarget.value)}
    />
  );
}

export function PasswordWidget(props: WidgetProps) {
  return (
    <PasswordInput
      {...control(props)}
      autoComplete="new-password"
      placeholder={asText(props.options.placeholder)}
      value={asText(props.value)}
      onChange={(event) => props.onChange(event.currentTarget.value || undefined)}
    />
  );
}

export function SwitchWidget({ id, value, onChange, disabled }: WidgetProps) {
  return (
    <Switch id={id} disabled={disabled} checked={value === true} onChange={(e) => onChange(e.currentTarget.checked)} />
  );
}

export function SelectWidget(props: WidgetProps) {
  const labels = props.schema["x-ui"]?.choices ?? {};
  const values = (props.schema.enum ?? Object.keys(labels)).filter((value) => value !== null);
  const chosen = values.findIndex((value) => asText(value) === asText(props.value));
  const optional = !props.required && (props.schema.default ?? null) === null;
  return (
    <Select
      {...control(props)}
      data={values.map((value, index) => {
        const label = labels[asText(value)];
        return { value: String(index), label: label ? tx(label) : asText(value) };
      })}
      value={chosen < 0 ? null : String(chosen)}
      onChange={(index) => props.onChange(index === null ? undefined : values[Number(index)])}
      placeholder={t("Choose", "선택")}
      searchable={values.length > 8}
      allowDeselect={false}
      clearable={optional}
    />
  );
}

function localInput(iso: string): string {
  const time = new Date(iso);
  if (Number.isNaN(time.getTime())) return "";
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** A date as it is; a time in the browser's zone, stored with its offset. */
export function DateTimeWidget(props: WidgetProps) {
  const dateOnly = props.schema.format === "date";
  const [text, setText] = useDraftText(
    props.value,
    props.onChange,
    (value) => (dateOnly ? asText(value) : localInput(asText(value))),
    (typed) => (dateOnly ? typed : (new Date(typed).toJSON() ?? typed)),
  );
  return (
    <TextInput
      {...control(props)}
      type={dateOnly ? "date" : "datetime-local"}
      value={text}
      onChange={(event) => setText(event.currentTarget.value)}
    />
  );
}
