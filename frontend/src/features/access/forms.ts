import type { SubmitEvent } from "react";
import { ApiError } from "@/api/client";
import type { Role } from "@/api/session";
import { t } from "@/i18n";

export type Values = Record<string, string>;

/** An `onSubmit` for a form of named inputs. They stay uncontrolled, which password managers need. */
export function submitted(send: (values: Values, form: HTMLFormElement) => void) {
  return (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    send(Object.fromEntries(new FormData(event.currentTarget)) as Values, event.currentTarget);
  };
}

/** The message, if the error is about this field; with null, if it is about none. */
export function errorOf(error: Error | null, field: string | null): string | undefined {
  const about = error instanceof ApiError ? (error.problem.field ?? null) : null;
  return about === field ? error?.message : undefined;
}

/** Where to go after signing in. Only a page of this site will do. */
export function nextPage(search: string, origin: string): string {
  const next = URL.parse(new URLSearchParams(search).get("next") ?? "/", origin);
  return next?.origin === origin && next.pathname !== "/logout" ? next.href : `${origin}/`;
}

export function roleChoices(): { value: Role; label: string; help: string }[] {
  return [
    {
      value: "runner",
      label: t("Runner", "실행자"),
      help: t("Runs the workflows that are shared with them.", "공유받은 워크플로를 실행합니다."),
    },
    {
      value: "editor",
      label: t("Editor", "편집자"),
      help: t("Also builds workflows, tables and connections.", "워크플로, 표, 연결도 만듭니다."),
    },
    {
      value: "admin",
      label: t("Admin", "관리자"),
      help: t("Sees everything, and manages people and servers.", "모든 것을 보고 사용자와 서버를 관리합니다."),
    },
  ];
}

export function roleLabel(role: Role): string {
  return roleChoices().find(({ value }) => value === role)!.label;
}

export function passwordRule(): string {
  return t("At least 8 characters, and not a common one.", "8자 이상이어야 하며 흔한 비밀번호는 쓸 수 없습니다.");
}
