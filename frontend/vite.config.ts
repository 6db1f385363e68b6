import react from "@vitejs/plugin-react";
import { join } from "node:path";
import { defineConfig } from "vite";
import { iconImports } from "./build/iconImports.ts";
import { nodeIcons } from "./build/nodeIcons.ts";

const server = process.env.XGEN_URL ?? "http://127.0.0.1:8000";

const COMMON =
  /node_modules.(@mantine.\w+.(styles|esm.\w+[\\/]\w)|@tabler|react-dom|react-router|@tanstack.react-query)/;
const SELDOM = /components.(NumberInput|TagsInput|MultiSelect|Pill|Autocomplete|Password|Drawer|Accordion|Slider|Chip)/;

export default defineConfig(({ command }) => ({
  base: command === "build" ? "/static/app/" : "/",
  cacheDir: ".cache/vite",
  plugins: [iconImports(), react(), nodeIcons()],
  resolve: { alias: { "@": join(import.meta.dirname, "src") } },
  build: {
    outDir: "../xgen_web/static/app",
    emptyOutDir: true,
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 2000,
    rolldownOptions: {
      checks: { moduleLevelDirective: false },
      output: {
        // Left alone, what the pages share becomes some hundred tiny files, each a request.
        codeSplitting: {
          groups: [
            { name: "libraries", test: (id) => COMMON.test(id) && !SELDOM.test(id) },
            { name: "shared", test: /src.(api|graph|i18n|plugins|ui|form)[\\/](?!.*(Rendered|widgets|expression))/ },
          ],
        },
      },
    },
  },
  server: {
    host: "127.0.0.1",
    proxy: { "/api": { target: server }, "/admin": { target: server }, "/ws": { target: server, ws: true } },
  },
}));
