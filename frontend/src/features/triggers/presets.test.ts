import { expect, test } from "vitest";
import { DEFAULT_PRESET, presetOf, timingOf, type Timing } from "./presets";

test.each<[Timing, string]>([
  [{ cron: "30 8 * * MON" }, "weekly"],
  [{ cron: "30 7 * * MON-FRI" }, "weekdays"],
  [{ cron: "0 18 L * *" }, "monthly"],
  [{ cron: "5 0 * * *" }, "daily"],
  [{ cron: "0 9 1 * MON" }, "cron"],
  [{ cron: "0 9 * * 1-5" }, "cron"],
  [{ cron: "*/15 * * * *" }, "cron"],
  [{ every: 5400 }, "interval"],
  [{ at: "2031-03-01T09:00" }, "once"],
])("%o opens as %s and is saved unchanged", (timing, repeat) => {
  expect(presetOf(timing).repeat).toBe(repeat);
  expect(timingOf(presetOf(timing))).toEqual(timing);
});

test("a week with no day chosen is not every day", () => {
  expect(timingOf({ ...DEFAULT_PRESET, repeat: "weekly", weekdays: [] })).toBeNull();
});
