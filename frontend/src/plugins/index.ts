import type { Plugin } from "./contract";

export type * from "./contract";

const plugins: Plugin[] = [];

export function register(...found: Plugin[]): void {
  plugins.push(...found);
}

/** What all plugins contribute of one kind. */
export function contributed<K extends Exclude<keyof Plugin, "widgets">>(kind: K): NonNullable<Plugin[K]> {
  return plugins.flatMap((plugin): unknown[] => plugin[kind] ?? []) as NonNullable<Plugin[K]>;
}

export function widgetNamed(name: string | undefined) {
  return name ? plugins.find((plugin) => plugin.widgets?.[name])?.widgets?.[name] : undefined;
}
