import { asText, isRecord } from "@/api/json";
import { t, tx } from "@/i18n";

/** The parts of actions' names, and the keys and values of their details. */
const WORDS: Record<string, [string, string]> = {
  admin: ["admin", "관리자"],
  approval: ["approval", "승인 요청"],
  breaker: ["breaker", "서킷 브레이커"],
  collection: ["collection", "컬렉션"],
  connection: ["connection", "연결"],
  file: ["file", "파일"],
  invitation: ["invitation", "초대"],
  mcp_server: ["MCP server", "MCP 서버"],
  named_file: ["file", "파일"],
  retention: ["retention", "보관 정책"],
  run: ["run", "실행"],
  schedule: ["schedule", "일정"],
  table: ["table", "표"],
  token: ["token", "토큰"],
  user: ["user", "사용자"],
  webhook: ["webhook", "웹훅"],
  workflow: ["workflow", "워크플로"],

  accept_invite: ["joined", "가입"],
  accept_reset: ["password reset", "비밀번호 재설정"],
  accept_setup: ["first admin made", "첫 관리자 생성"],
  add: ["added", "추가"],
  apply: ["applied", "적용"],
  approved: ["approved", "승인"],
  change: ["changed", "변경"],
  change_password: ["password changed", "비밀번호 변경"],
  create: ["created", "생성"],
  delete: ["deleted", "삭제"],
  discard: ["discarded", "폐기"],
  force_open: ["forced open", "강제 차단"],
  login: ["signed in", "로그인"],
  login_failed: ["failed to sign in", "로그인 실패"],
  pause: ["paused", "일시 중지"],
  publish: ["published", "게시"],
  rejected: ["rejected", "거절"],
  replace: ["replaced", "교체"],
  replay: ["replayed", "다시 실행"],
  reset: ["reset", "초기화"],
  reset_link: ["password link made", "비밀번호 링크 생성"],
  resume: ["resumed", "재개"],
  revoke: ["revoked", "폐기"],
  revoke_all: ["all revoked", "모두 폐기"],
  rotate: ["secret replaced", "비밀 값 교체"],
  save: ["saved", "저장"],
  set_password: ["password set", "비밀번호 설정"],
  share: ["sharing changed", "공유 변경"],
  unpublish: ["unpublished", "게시 취소"],
  withdraw: ["withdrawn", "철회"],

  address: ["address", "접속 주소"],
  allowed_tools: ["allowed tools", "허용 도구"],
  count: ["count", "개수"],
  endpoint: ["address", "주소"],
  is_active: ["active", "활성"],
  kind: ["kind", "종류"],
  model: ["model", "모델"],
  note: ["for", "받는 사람"],
  owner: ["owner", "소유자"],
  role: ["role", "역할"],
  shares: ["shared with", "공유 대상"],
  timezone: ["time zone", "시간대"],
  title: ["title", "제목"],
  version: ["version", "버전"],
  when: ["when", "시기"],

  editor: ["editor", "편집자"],
  runner: ["runner", "실행자"],
  use: ["use", "사용"],
  edit: ["edit", "편집"],
  "(everyone)": ["(everyone)", "(모든 사람)"],
  "(command line)": ["(command line)", "(명령줄)"],
};

export function word(name: string): string {
  return Object.hasOwn(WORDS, name) ? tx(WORDS[name]) : name;
}

/** No user name has brackets. */
export function personLabel(name: string): string {
  return name.startsWith("(") ? word(name) : name;
}

export function actionLabel(action: string): string {
  const label = action.split(".").map(word).join(t(": ", " "));
  return label[0].toUpperCase() + label.slice(1);
}

function valueLabel(key: string, value: unknown): string {
  if (key === "shares" && isRecord(value)) {
    const shares = Object.entries(value).map(([name, level]) => `${personLabel(name)} (${word(asText(level))})`);
    return shares.join(", ") || t("nobody", "없음");
  }
  if (typeof value === "boolean") return value ? t("yes", "예") : t("no", "아니요");
  if (Array.isArray(value)) return value.map(asText).join(", ");
  return key === "role" ? word(asText(value)) : asText(value);
}

export function detailLabel(detail: Record<string, unknown>): string {
  return Object.entries(detail)
    .filter(([key, value]) => key !== "name" && asText(value))
    .map(([key, value]) => `${word(key)}: ${valueLabel(key, value)}`)
    .join(" · ");
}

export function actionFilters() {
  const subjects = ["workflow", "approval", "user", "token", "connection", "schedule", "webhook", "collection"];
  return [
    { value: "", label: t("All", "전체") },
    { value: ".share", label: t("Sharing", "공유") },
    { value: ".login", label: t("Signing in", "로그인") },
    ...subjects.map((name) => ({ value: `${name}.`, label: actionLabel(name) })),
  ];
}
