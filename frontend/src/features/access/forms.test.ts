import { expect, test } from "vitest";
import { nextPage } from "./forms";

const ORIGIN = "http://127.0.0.1:8000";

test("signing in leads back to the page that was asked for", () => {
  expect(nextPage("?next=%2Fruns%3Fstatus%3Dfailed", ORIGIN)).toBe(`${ORIGIN}/runs?status=failed`);
});

test.each([
  "https://other.example/",
  "//other.example",
  "/\\other.example",
  "javascript:void(0)",
  "http://",
  "/logout",
])("signing in never leads to %s", (next) =>
  expect(nextPage(`?next=${encodeURIComponent(next)}`, ORIGIN)).toBe(`${ORIGIN}/`),
);
