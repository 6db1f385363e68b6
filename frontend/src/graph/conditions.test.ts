import { expect, test } from "vitest";
import { operandFrom, parseCondition, writeCondition } from "./conditions";

test.each([
  "{{ start.n >= 12345678901234567.89 }}",
  '{{ a.rows[0]["절도 발생"] != "x and y" or not is_empty(b.text) }}',
  '{{ not contains(a.text, "환불") and notes.ok and not a.done }}',
])("%s survives the builder", (text) => {
  expect(writeCondition(parseCondition(text)!)).toBe(text);
});

test.each(["{{ a.x + 1 > 2 }}", "{{ a.x and b.x or c.x }}", "{{ (a.x) }}", "plain"])("%s stays a formula", (text) => {
  expect(parseCondition(text)).toBeUndefined();
});

test("digits are a number unless they are compared with text", () => {
  expect([operandFrom("1,000", false), operandFrom("1000", true), operandFrom('a"b', false)]).toEqual([
    "1000",
    '"1000"',
    '"a\\"b"',
  ]);
});
