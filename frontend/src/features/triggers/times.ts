import { language } from "@/i18n";

/** The clock time that the text itself holds, which is that of the schedule's zone and not the browser's. */
export function wallClock(iso: string): string {
  return new Date(`${iso.slice(0, 19)}Z`).toLocaleString(language(), {
    timeZone: "UTC",
    weekday: "short",
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    second: iso.slice(17, 19) === "00" ? undefined : "2-digit",
    hourCycle: "h23",
  });
}
