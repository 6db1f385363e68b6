import { t } from "@/i18n";

export function typeName(type: string): string {
  const names: Record<string, string> = {
    text: t("Text", "텍스트"),
    number: t("Number", "숫자"),
    integer: t("Whole number", "정수"),
    decimal: t("Decimal", "소수"),
    float: t("Floating point", "실수"),
    boolean: t("True or false", "참/거짓"),
    date: t("Date", "날짜"),
    datetime: t("Date and time", "날짜와 시간"),
    time: t("Time", "시각"),
    json: "JSON",
  };
  return names[type] ?? type;
}

/** What a column can be told to be. */
export function typeChoices() {
  return ["text", "number", "integer", "date", "datetime", "boolean"].map((value) => ({
    value,
    label: typeName(value),
  }));
}

export function isNumberType(type: string): boolean {
  return type === "integer" || type === "decimal" || type === "float";
}
