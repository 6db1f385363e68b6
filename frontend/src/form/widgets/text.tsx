import { Textarea, TextInput } from "@mantine/core";
import { lazy } from "react";
import { asText, parseJson, toJson } from "@/api/json";
import type { WidgetProps } from "@/plugins";
import { Preview } from "../expression/Preview";
import { useDraftText } from "../useDraftText";
import { control } from "./simple";

const CodeBox = lazy(async () => ({ default: (await import("../expression/CodeBox")).CodeBox }));

interface Kind {
  language: string;
  lines: number;
  format?(value: unknown): string;
  parse?(text: string): unknown;
}

function Box({ language, lines, format = asText, parse = String, ...props }: WidgetProps & Kind) {
  // Emptying a node's text that has a default means empty text; a foreign schema's blank is left out.
  const blank = props.schema["x-ui"] && props.schema.type === "string" && props.schema.default ? "" : undefined;
  const [text, setText] = useDraftText(props.value, (value) => props.onChange(value ?? blank), format, parse);
  const placeholder = asText(props.options.placeholder);
  if (language === "text" && !props.expressions) {
    const shared = { ...control(props), placeholder, value: text };
    if (!lines) return <TextInput {...shared} onChange={(event) => setText(event.currentTarget.value)} />;
    return (
      <Textarea
        {...shared}
        autosize
        minRows={lines}
        maxRows={16}
        onChange={(event) => setText(event.currentTarget.value)}
      />
    );
  }
  return (
    <>
      <CodeBox {...props} language={language} lines={lines} placeholder={placeholder} text={text} onChange={setText} />
      {props.expressions && !props.invalid && <Preview value={props.value} />}
    </>
  );
}

function jsonOrText(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

/** Text is quoted only if it would otherwise be read back as something else. */
function jsonText(value: unknown, indent?: number): string {
  if (value === null || value === undefined) return "";
  return typeof value === "string" && jsonOrText(value) === value ? value : toJson(value, indent);
}

export function TextWidget(props: WidgetProps) {
  return <Box {...props} language="text" lines={0} />;
}

export function TextareaWidget(props: WidgetProps) {
  return <Box {...props} language="text" lines={Number(props.options.rows ?? 4)} />;
}

export function CodeWidget(props: WidgetProps) {
  return <Box {...props} language={asText(props.options.language) || "plain"} lines={8} />;
}

export function SqlWidget(props: WidgetProps) {
  return <Box {...props} language="sql" lines={6} />;
}

export function FormulaWidget(props: WidgetProps) {
  return <Box {...props} language="formula" lines={2} />;
}

export function JsonWidget(props: WidgetProps) {
  return <Box {...props} language="json" lines={3} format={(value) => jsonText(value, 2)} parse={jsonOrText} />;
}

/** Any value: 3 is a number, true a truth value, [1, 2] a list, and all else text. */
export function ExpressionWidget(props: WidgetProps) {
  if (props.schema.type === "string") return <TextWidget {...props} />;
  return <Box {...props} language="text" lines={0} format={jsonText} parse={jsonOrText} />;
}
