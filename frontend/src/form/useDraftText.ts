import { useState } from "react";
import { toJson } from "@/api/json";

/**
 * The text of a box whose value is parsed from it. What was typed ("1.", or half a JSON document) stays as typed
 * until the value is changed from elsewhere, as by undo.
 */
export function useDraftText(
  value: unknown,
  onChange: (value: unknown) => void,
  format: (value: unknown) => string,
  parse: (text: string) => unknown,
): [string, (text: string) => void] {
  const [typed, setTyped] = useState<{ text: string; value: unknown }>();
  const isCurrent = typed && (typed.value === undefined || toJson(typed.value) === toJson(value));
  // A cleared box stays clear although its default applies, until the value moves on.
  const [clearedAt, setClearedAt] = useState<string>();
  if (typed && typed.value === undefined) {
    if (clearedAt === undefined) setClearedAt(toJson(value));
    else if (clearedAt !== toJson(value)) setTyped(undefined);
  }
  return [
    isCurrent ? typed.text : format(value),
    (text) => {
      const parsed = text === "" ? undefined : parse(text);
      setTyped({ text, value: parsed });
      setClearedAt(undefined);
      onChange(parsed);
    },
  ];
}
