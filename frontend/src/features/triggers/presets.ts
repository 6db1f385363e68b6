import type { Schemas } from "@/api/types";

export type Repeat = "interval" | "daily" | "weekdays" | "weekly" | "monthly" | "once" | "cron";
export type Timing = Pick<Schemas["When"], "cron" | "every" | "at">;

/** What the form holds. Each way of repeating reads only its own fields, so switching between them loses nothing. */
export interface Preset {
  repeat: Repeat;
  time: string;
  weekdays: string[];
  /** A day of the month, "L" for the last, or "LW" for the last weekday. */
  day: string;
  count: number;
  /** In seconds. */
  unit: number;
  at: string;
  cron: string;
}

export const WEEKDAYS = ["MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN"];
const WORKING_WEEK = "MON-FRI";
const UNITS = [86_400, 3600, 60, 1];

export const DEFAULT_PRESET: Preset = {
  repeat: "daily",
  time: "09:00",
  weekdays: ["MON"],
  day: "1",
  count: 15,
  unit: 60,
  at: "",
  cron: "0 9 * * *",
};

/** Null while a field that it needs is blank. */
export function timingOf(preset: Preset): Timing | null {
  const { repeat, count, unit } = preset;
  if (repeat === "once") return preset.at ? { at: preset.at } : null;
  if (repeat === "cron") return preset.cron.trim() ? { cron: preset.cron } : null;
  if (repeat === "interval") return count > 0 ? { every: count * unit } : null;
  const chosen = WEEKDAYS.filter((day) => preset.weekdays.includes(day)).join(",");
  const weekdays = repeat === "weekly" ? chosen : repeat === "weekdays" ? WORKING_WEEK : "*";
  if (!preset.time || !weekdays) return null;
  const [hour, minute] = preset.time.split(":").map(Number);
  return { cron: `${minute} ${hour} ${repeat === "monthly" ? preset.day : "*"} * ${weekdays}` };
}

/** The simplest form that gives the same timing. */
export function presetOf({ cron, every, at }: Timing): Preset {
  if (at) return { ...DEFAULT_PRESET, repeat: "once", at: at.slice(0, 16) };
  if (every) {
    const unit = UNITS.find((size) => every % size === 0)!;
    return { ...DEFAULT_PRESET, repeat: "interval", count: every / unit, unit };
  }
  const custom: Preset = { ...DEFAULT_PRESET, repeat: "cron", cron: cron ?? "" };
  const parts = /^(\d\d?) (\d\d?) (\*|[1-9]\d?|LW?) \* (\S+)$/.exec(custom.cron);
  if (!parts) return custom;
  const [, minute, hour, day, weekdays] = parts;
  const timed = { ...custom, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
  if (weekdays === "*") return day === "*" ? { ...timed, repeat: "daily" } : { ...timed, repeat: "monthly", day };
  if (day === "*" && weekdays === WORKING_WEEK) return { ...timed, repeat: "weekdays" };
  const named = day === "*" && weekdays.split(",").every((name) => WEEKDAYS.includes(name));
  return named ? { ...timed, repeat: "weekly", weekdays: weekdays.split(",") } : custom;
}
