import { IconActivity, IconCalendarTime } from "@tabler/icons-react";
import { lazy } from "react";
import type { Plugin } from "@/plugins";

export default {
  nav: [
    {
      to: "/admin/ops/",
      label: ["Operations", "운영 현황"],
      icon: IconActivity,
      order: 90,
      roles: ["admin"],
      place: "admin",
      external: true,
    },
  ],
  editorPanels: [
    {
      id: "triggers",
      title: ["Schedules and webhooks", "일정과 웹훅"],
      icon: IconCalendarTime,
      panel: lazy(() => import("./TriggersPanel")),
      keywords: ["schedule", "cron", "timer", "webhook", "trigger", "일정", "예약", "스케줄", "웹훅", "트리거"],
    },
  ],
  settingsSections: [{ title: ["When a run fails", "실행이 실패하면"], section: lazy(() => import("./FailureAlert")) }],
} satisfies Plugin;
