import { expect, test } from "vitest";
import { parseJson } from "@/api/json";
import type { Column } from "@/api/types";
import { cellWriter, sortedBy, WHOLE } from "./view";

const cellText = (value: unknown, column: Column) => cellWriter(column, [{ [column.name]: value }])(value);

test("an amount is grouped with every digit, and an id or a year is not", () => {
  expect(cellText(parseJson("12345678901234567.89"), { name: "금액", type: "decimal" })).toBe(
    "12,345,678,901,234,567.89",
  );
  expect(cellText(20260131001, { name: "주문번호", type: "integer" })).toBe("20260131001");
  expect(cellText(2026, { name: "when", type: "integer" })).toBe("2026");
  expect(cellText("0012345", { name: "a", type: "text" })).toBe("0012345");
});

test("a third click on a column stops sorting by it", () => {
  const once = sortedBy(WHOLE, "a");
  expect(once.sort).toEqual([{ column: "a", descending: false }]);
  expect(sortedBy(once, "a").sort).toEqual([{ column: "a", descending: true }]);
  expect(sortedBy(sortedBy(once, "a"), "a").sort).toEqual([]);
});
