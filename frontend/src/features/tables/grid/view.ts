import { asText } from "@/api/json";
import type { Column } from "@/api/types";
import { groupDigits } from "@/i18n/format";
import { isNumberType } from "../columnTypes";

export interface Condition {
  column: string;
  operator: string;
  value: string;
}

export interface View {
  where: Condition[];
  search: string;
  sort: { column: string; descending: boolean }[];
}

export const WHOLE: View = { where: [], search: "", sort: [] };

export function isWhole(view: View): boolean {
  return !view.where.length && !view.search && !view.sort.length;
}

/** Ascending, then descending, then unsorted. */
export function sortedBy(view: View, column: string): View {
  const current = view.sort.find((key) => key.column === column);
  return { ...view, sort: current?.descending ? [] : [{ column, descending: Boolean(current) }] };
}

// Years and ids are numbers that nobody writes with separators.
const NOT_AN_AMOUNT = /(^|[ _])(id|Id|no|No|year|Year|code|Code|zip)\.?$|ID$|번호|코드|[연년]도$/;

const YEAR = /^((19|20)\d\d)?$/;

/** How to write a column's values, judging by its name and some of its rows. */
export function cellWriter(column: Column, rows: Record<string, unknown>[]): (value: unknown) => string {
  if (column.type === "datetime") return (value) => asText(value).replace("T", " ").replace("+00:00", " UTC");
  const isAmount = isNumberType(column.type) && !NOT_AN_AMOUNT.test(column.name);
  return isAmount && !rows.every((row) => YEAR.test(asText(row[column.name])))
    ? (value) => groupDigits(asText(value))
    : asText;
}
