import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { problemText } from "@/api/client";
import { asText, toJson } from "@/api/json";
import { isFile, isTable } from "@/api/types";
import { t } from "@/i18n";
import { useNodeScope } from "../scope";
import { describe } from "./data";

const serials = new WeakMap<object, number>();
let lastSerial = 0;

/** A number that stands for an object in a query's key. */
function serial(outputs: object | undefined): number {
  if (outputs && !serials.has(outputs)) serials.set(outputs, ++lastSerial);
  return outputs ? serials.get(outputs)! : 0;
}

function shown(value: unknown): string {
  if (typeof value === "boolean") return value ? t("true", "참") : t("false", "거짓");
  if (isTable(value) || isFile(value)) return describe(value);
  return asText(value).slice(0, 600) || t("(empty)", "(비어 있음)");
}

/** What a value with expressions comes to, given the latest results. */
export function Preview({ value }: { value: unknown }) {
  const scope = useNodeScope();
  const [settled] = useDebouncedValue(value, 250);
  const text = toJson(settled);
  const used = scope?.sources.filter(({ id }) => text.includes(id)) ?? [];
  const ready = scope !== null && /\{\{[^]*\}\}/.test(text) && used.every(({ outputs }) => outputs);
  const { data } = useQuery({
    queryKey: [
      "preview",
      scope?.workflowId,
      scope?.nodeId,
      text,
      used.map(({ outputs }) => ("item" in (outputs ?? {}) ? toJson(outputs) : serial(outputs))),
    ],
    queryFn: () => scope!.preview(settled),
    enabled: ready,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!ready || !data) return null;
  return (
    <output className="preview" aria-label={t("Preview", "미리 보기")} data-failed={data.error ? true : undefined}>
      {data.error ? problemText(data.error) : shown(data.value)}
    </output>
  );
}
