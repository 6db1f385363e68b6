import { create } from "zustand";

export type Language = "en" | "ko";
/** English, Korean. */
export type Text = readonly [string, string];

const KEY = "xgen-language";

function preferred(): Language {
  const chosen = globalThis.localStorage?.getItem(KEY) ?? globalThis.navigator?.language ?? "en";
  return chosen.startsWith("ko") ? "ko" : "en";
}

export const useLanguage = create<Language>(preferred);
export const language = useLanguage.getState;

export function setLanguage(next: Language): void {
  localStorage.setItem(KEY, next);
  useLanguage.setState(next, true);
}

/** Call it while rendering, never at module level: the app is drawn again when the language changes. */
export function t(english: string, korean: string): string {
  return language() === "ko" ? korean : english;
}

export function tx(text: Text): string {
  return t(text[0], text[1]);
}
