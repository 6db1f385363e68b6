import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";

const root = join(import.meta.dirname, "..");

function namedByOurNodes(): string[] {
  const apps = join(root, "../apps");
  return readdirSync(apps, { recursive: true, encoding: "utf8" })
    .filter((path) => /nodes[\\/].*\.py$/.test(path))
    .flatMap((path) => [...readFileSync(join(apps, path), "utf8").matchAll(/icon="([\w-]+)"/g)])
    .map((match) => match[1]);
}

/** Node types name their icons. Those of our own nodes are bundled; the full set loads only if another is named. */
export function nodeIcons(): Plugin {
  return {
    name: "node-icons",
    resolveId: (id) => (id.startsWith("virtual:icons/") ? `\0${id}` : null),
    load(id) {
      if (!id.startsWith("\0virtual:icons/")) return null;
      const all: Record<string, [string, { d?: string }][]> = JSON.parse(
        readFileSync(join(root, "node_modules/@tabler/icons/tabler-nodes-outline.json"), "utf8"),
      );
      const names = id.endsWith("/all") ? Object.keys(all) : namedByOurNodes().filter((name) => name in all);
      const paths = Object.fromEntries(names.map((name) => [name, all[name].map(([, shape]) => shape.d).join("|")]));
      return `export default JSON.parse(${JSON.stringify(JSON.stringify(paths))})`;
    },
  };
}
