import { expect, test } from "vitest";
import type { JsonSchema } from "@/form/schema";
import { bodyOf, formOf, freeName } from "./draft";

const kind: JsonSchema = {
  properties: {
    auth: { type: "string", default: "bearer" },
    token: { type: "string", "x-ui": { widget: "secret", show_if: { auth: ["bearer"] } } },
  },
};

test("a saved secret that is left blank is not sent, so it stays", () => {
  expect(bodyOf(formOf(kind, ["token"]), { name: "ERP" })).toEqual({ name: "ERP", auth: null, rate_limit: null });
});

test("a secret whose field is hidden, or that was removed, is cleared", () => {
  expect(bodyOf(formOf(kind, ["token"]), { name: "ERP", auth: "none" }).token).toBeNull();
  expect(bodyOf(formOf(kind, ["token"]), { name: "ERP", token: null }).token).toBeNull();
});

test("a suggested name is one that is free", () => {
  expect(freeName("Mail", ["Mail", "Mail 2"])).toBe("Mail 3");
});
