import { Textarea, TextInput } from "@mantine/core";
import { asText, parseJson, toJson } from "@/api/json";
import type { WidgetProps } from "@/plugins";
import { useDraftText } from "../useDraftText";
import { control } from "./simple";

export function TextWidget(props: WidgetProps) {
  const [text, setText] = useDraftText(props.value, props.onChange, asText, String);
  return <TextInput {...control(props)} value={text} onChange={(event) => setText(event.currentTarget.value)} />;
}

export function TextareaWidget(props: WidgetProps) {
  const [text, setText] = useDraftText(props.value, props.onChange, asText, String);
  return <Textarea {...control(props)} autosize minRows={3} value={text} onChange={(e) => setText(e.target.value)} />;
}

function jsonOrText(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

export function JsonWidget(props: WidgetProps) {
  const format = (value: unknown) => (typeof value === "string" || value == null ? asText(value) : toJson(value, 2));
  const [text, setText] = useDraftText(props.value, props.onChange, format, jsonOrText);
  return <Textarea {...control(props)} autosize value={text} onChange={(e) => setText(e.target.value)} />;
}
