import type { Picked } from "./data";

let last: { element: Element; insert(picked: Picked): void } | undefined;

/** Clicking upstream data takes the focus away, so the field that last had it is remembered. */
export function rememberField(element: Element, insert: (picked: Picked) => void): void {
  last = { element, insert };
}

export function insertIntoLastField(picked: Picked): boolean {
  if (!last?.element.isConnected) return false;
  last.insert(picked);
  return true;
}
