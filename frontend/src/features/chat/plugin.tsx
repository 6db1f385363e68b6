import { IconMessages } from "@tabler/icons-react";
import { lazy } from "react";
import type { Plugin } from "@/plugins";

export default {
  routes: [
    { path: "/chat", page: () => import("./ChatsPage") },
    { path: "/chat/:id", page: () => import("./ChatPage") },
  ],
  nav: [{ to: "/chat", label: ["Chat", "채팅"], icon: IconMessages, order: 15 }],
  editorPanels: [
    {
      id: "chat",
      title: ["Chat", "채팅"],
      icon: IconMessages,
      panel: lazy(() => import("./ChatPanel")),
      keywords: ["chat", "chatbot", "assistant", "conversation", "채팅", "챗봇", "대화"],
    },
  ],
} satisfies Plugin;
