import { IconSitemap } from "@tabler/icons-react";
import type { Plugin } from "@/plugins";

export default {
  routes: [{ path: "/", page: () => import("./HomePage") }],
  nav: [{ to: "/", label: ["Workflows", "워크플로"], icon: IconSitemap, order: 10 }],
} satisfies Plugin;
