import { expect, test } from "vitest";
import { parseJson, parseNumeric, toJson } from "./json";

test("no digit is lost in either direction", () => {
  const text = '{"id":12345678901234567890,"amount":12345678901234567.89,"price":1.50,"tiny":0.00000001,"n":3}';
  expect(toJson(parseJson(text))).toBe(text);
});

test("ordinary numbers are ordinary", () => {
  expect(parseJson("[3, 0.5, 120.0]")).toEqual([3, 0.5, 120]);
});

test("typed numbers may have thousands separators, but a decimal comma is not guessed at", () => {
  expect(parseNumeric(" 1,200.5 ")).toBe(1200.5);
  expect(parseNumeric("-.5")).toBe(-0.5);
  expect(parseNumeric("1,5")).toBeUndefined();
});
