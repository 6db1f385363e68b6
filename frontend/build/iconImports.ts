import type { Plugin } from "vite";

/** Import each Tabler icon from its own file, so that a build does not read all 6,000. */
export function iconImports(): Plugin {
  return {
    name: "icon-imports",
    apply: "build",
    enforce: "pre",
    transform: {
      filter: { id: /\/src\/.*\.tsx?$/, code: "@tabler/icons-react" },
      async handler(code, id) {
        const found = /import \{([^}]+)\} from "@tabler\/icons-react";/.exec(code);
        if (!found) return null;
        const names = found[1].split(",").map((name) => name.trim());
        const imports = names
          .filter((name) => name && !name.startsWith("type "))
          .map(async (name) => {
            const file = await this.resolve(`@tabler/icons-react/dist/esm/icons/${name}.mjs`, id);
            return file ? `import ${name} from "${file.id}";` : `import { ${name} } from "@tabler/icons-react";`;
          });
        return code.replace(found[0], (await Promise.all(imports)).join(""));
      },
    },
  };
}
