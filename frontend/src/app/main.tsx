import "@fontsource-variable/inter/wght.css";
import "@mantine/core/styles.css";
import "@mantine/notifications/styles.css";
import "@/ui/ui.css";
import "@/form/form.css";
import "./frame.css";
import { createRoot } from "react-dom/client";
import { register, type Plugin } from "@/plugins";
import { App } from "./App";
import { makeRouter } from "./router";

register(...Object.values(import.meta.glob<Plugin>("../features/*/plugin.tsx", { eager: true, import: "default" })));

createRoot(document.getElementById("root")!).render(<App router={makeRouter()} />);
