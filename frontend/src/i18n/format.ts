import { language, t } from "@/i18n";

/** Thousands separators, with every digit kept. */
export function groupDigits(value: { toString(): string }): string {
  return value.toString().replace(/^(-?)(\d{4,})/, (_, sign: string, digits: string) => {
    return sign + BigInt(digits).toLocaleString("en");
  });
}

export function formatRows(count: number): string {
  return t(`${groupDigits(count)} ${count === 1 ? "row" : "rows"}`, `${groupDigits(count)}행`);
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.max(0, Math.round(milliseconds))} ms`;
  const seconds = milliseconds / 1000;
  if (seconds < 60) return seconds.toFixed(1) + t(" s", "초");
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}${t(" min", "분")} ${Math.floor(seconds % 60)}${t(" s", "초")}`;
  return `${Math.floor(minutes / 60)}${t(" h", "시간")} ${minutes % 60}${t(" min", "분")}`;
}

/** Empty until it has ended. */
export function formatElapsed(timed: { started_at?: string | null; ended_at?: string | null }): string {
  if (!timed.started_at || !timed.ended_at) return "";
  return formatDuration(Date.parse(timed.ended_at) - Date.parse(timed.started_at));
}

export function formatTime(iso: string): string {
  return new Date(iso).toLocaleString(language(), { dateStyle: "medium", timeStyle: "medium" });
}

const UNITS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function formatAgo(iso: string): string {
  const seconds = (Date.parse(iso) - Date.now()) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  if (!unit) return seconds > 5 ? t("in a moment", "곧") : t("just now", "방금");
  return new Intl.RelativeTimeFormat(language()).format(Math.trunc(seconds / unit[1]), unit[0]);
}

export function formatBytes(size: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(size, 1)) / 3));
  return `${(size / 1000 ** power).toFixed(power ? 1 : 0)} ${["B", "kB", "MB", "GB"][power]}`;
}
