import { asText, isRecord } from "@/api/json";
import { isFile, isTable } from "@/api/types";
import { referenceTo, type Path } from "@/graph/references";
import { t } from "@/i18n";
import { formatRows } from "@/i18n/format";
import type { Source } from "../scope";

/** A piece of upstream data that can be put into a field. */
export interface Picked {
  expression: string;
  /** SQL, formulas and column pickers want these bare. */
  column?: string;
  table?: string;
}

export interface Datum extends Picked {
  label: string;
  value: unknown;
  /** Its value or its kind, in a few words. */
  hint: string;
  children(): Datum[];
}

export const DRAGGED = "application/x-xgen-data";
const MOST_KEYS = 200;
const MOST_ITEMS = 5;

export function valueAt(sources: Source[], [id, ...path]: Path): unknown {
  const outputs: unknown = sources.find((source) => source.id === id)?.outputs;
  return path.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], outputs);
}

export function describe(value: unknown): string {
  if (isTable(value)) return formatRows(value.row_count);
  if (isFile(value)) return value.name;
  if (Array.isArray(value)) return t(`list of ${value.length}`, `목록 ${value.length}개`);
  return isRecord(value) ? "" : asText(value).slice(0, 80);
}

function inside(path: Path, value: unknown): Datum[] {
  if (isTable(value)) {
    const columns = value.columns.slice(0, MOST_KEYS).map(({ name }): Datum => {
      const first = { ...datum([...path, "rows", 0, name], value.rows[0]?.[name]), column: name };
      if (value.row_count === 1) return first;
      const expression = `column(${referenceTo(path)}, ${JSON.stringify(name)})`;
      return { ...first, expression, value: value.rows.map((row) => row[name]), children: () => [] };
    });
    return [
      ...columns,
      datum([...path, "row_count"], value.row_count),
      { ...datum([...path, "rows"], value.rows), hint: "" },
    ];
  }
  if (Array.isArray(value)) return value.slice(0, MOST_ITEMS).map((item, index) => datum([...path, index], item));
  const entries = isRecord(value) ? Object.entries(value).slice(0, MOST_KEYS) : [];
  return entries.map(([key, item]) => datum([...path, key], item));
}

function datum(path: Path, value: unknown): Datum {
  return {
    expression: referenceTo(path),
    label: String(path.at(-1)),
    value,
    hint: describe(value),
    children: () => inside(path, value),
  };
}

export function dataOf({ id, fields, outputs, givesTable }: Source): Datum[] {
  return fields.map((field) => ({
    ...datum([id, field], outputs?.[field]),
    table: givesTable && field === "table" ? id : undefined,
  }));
}

/** Everything within a few levels, for completion and for lists. */
export function flatten(data: Datum[], depth = 3): Datum[] {
  const deeper = (each: Datum) => (Array.isArray(each.value) ? each.children().slice(0, 1) : each.children());
  return depth ? data.flatMap((each) => [each, ...flatten(deeper(each), depth - 1)]) : [];
}

/** How it is written in a field of the given language. */
export function written({ expression, column, table }: Picked, language: string, withinBraces = false): string {
  if (withinBraces) return expression;
  if (language === "sql" && column !== undefined) return `"${column.replaceAll('"', '""')}"`;
  if (language === "formula" && column !== undefined) return `[${column.replaceAll("]", "]]")}]`;
  return language === "sql" && table ? table : `{{ ${expression} }}`;
}

export function dropped(event: { dataTransfer: DataTransfer | null }): Picked | undefined {
  const text = event.dataTransfer?.getData(DRAGGED);
  return text ? JSON.parse(text) : undefined;
}

/** Props for an element that upstream data can be dropped on. */
export function dropTarget(take: (picked: Picked) => void) {
  return {
    onDragOver: (event: React.DragEvent) => event.dataTransfer.types.includes(DRAGGED) && event.preventDefault(),
    onDrop(event: React.DragEvent) {
      const picked = dropped(event);
      if (!picked || event.defaultPrevented) return;
      event.preventDefault();
      take(picked);
    },
  };
}
