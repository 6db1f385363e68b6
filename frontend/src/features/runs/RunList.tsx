import "@/ui/dock.css";
import { Badge, Group, Select, Text } from "@mantine/core";
import { IconHistory } from "@tabler/icons-react";
import { useState, type ReactNode } from "react";
import { Link } from "react-router";
import { problemText } from "@/api/client";
import { usePaged } from "@/api/queries";
import { useRunEvents } from "@/api/runEvents";
import { hasEnded, type Run } from "@/api/types";
import { t, tx, type Text as Words } from "@/i18n";
import { formatAgo, formatElapsed, formatTime } from "@/i18n/format";
import { Empty, ErrorAlert, Loading, LoadMore } from "@/ui/states";
import { StatusIcon, statusLabel } from "@/ui/Status";
import { Retention } from "./Retention";

const TRIGGERS: Record<string, Words> = {
  editor: ["Editor", "편집기"],
  form: ["Form", "입력 폼"],
  api: ["API", "API"],
  schedule: ["Schedule", "일정"],
  webhook: ["Webhook", "웹훅"],
  chat: ["Chat", "채팅"],
  mcp: ["MCP", "MCP"],
  test: ["Test", "테스트"],
  failure: ["Failure alert", "실패 알림"],
};
const STATUSES = ["succeeded", "failed", "running", "waiting", "queued", "cancelled"] as const;
const PERIODS: Record<string, Words> = {
  1: ["Past hour", "최근 1시간"],
  24: ["Past day", "최근 하루"],
  168: ["Past week", "최근 1주"],
  720: ["Past 30 days", "최근 30일"],
};
const MOST_WATCHED = 10;

export function triggerLabel(trigger: string): string {
  return TRIGGERS[trigger] ? tx(TRIGGERS[trigger]) : trigger;
}

function Row({ listed, name, watched }: { listed: Run; name?: string; watched: boolean }) {
  const [ended, setEnded] = useState<Run>();
  useRunEvents(watched ? listed.id : null, ({ event, data }) => event === "done" && setEnded(data));
  const run = ended ?? listed;
  const details = [name && formatTime(run.created_at), triggerLabel(run.trigger), run.error && problemText(run.error)];
  return (
    <Link className="list-row" to={`/runs/${run.id}`}>
      <StatusIcon status={run.status} size={18} />
      <div style={{ flex: 1, minWidth: 0 }}>
        <Text size="sm" fw={500} truncate>
          {name ?? formatTime(run.created_at)}
        </Text>
        <Text size="xs" c="dimmed" truncate>
          {details.filter(Boolean).join(" · ")}
        </Text>
      </div>
      {run.dead_letter && <Badge color="red">{t("Dead letter", "처리 불가")}</Badge>}
      <Text size="xs" c="dimmed" ta="right">
        {formatAgo(run.created_at)}
        <br />
        {formatElapsed(run) || statusLabel(run.status)}
      </Text>
    </Link>
  );
}

function Filter({
  label,
  ...rest
}: {
  label: string;
  data: { value: string; label: string }[];
  onChange(value: string | null): void;
}) {
  return <Select size="xs" flex="1 1 100px" maw={180} clearable aria-label={label} placeholder={label} {...rest} />;
}

const options = (words: Record<string, Words>) =>
  Object.entries(words).map(([value, label]) => ({ value, label: tx(label) }));

/** The history, filtered and paged. */
export function RunList({
  workflow,
  nameOf,
  filter,
}: {
  workflow?: string | null;
  nameOf?(id: string): string;
  filter?: ReactNode;
}) {
  const [status, setStatus] = useState<string | null>(null);
  const [trigger, setTrigger] = useState<string | null>(null);
  const [since, setSince] = useState<string>();
  const list = usePaged<Run>("/runs", {
    outputs: "false",
    workflow,
    trigger,
    since,
    ...(status === "dead" ? { dead_letter: "true" } : { status }),
  });
  const watched = list.items.filter((run) => !hasEnded(run.status)).slice(0, MOST_WATCHED);
  const statuses = STATUSES.map((value) => ({ value: value as string, label: statusLabel(value) }));

  return (
    <div>
      <Group gap={6} mb="sm">
        {filter}
        <Filter
          label={t("Status", "상태")}
          data={[...statuses, { value: "dead", label: t("Dead letter", "처리 불가") }]}
          onChange={setStatus}
        />
        <Filter label={t("Started by", "시작 방법")} data={options(TRIGGERS)} onChange={setTrigger} />
        <Filter
          label={t("When", "기간")}
          data={options(PERIODS)}
          onChange={(hours) =>
            setSince(hours ? new Date(Date.now() - Number(hours) * 3_600_000).toISOString() : undefined)
          }
        />
      </Group>
      <Retention workflow={workflow} />
      <ErrorAlert error={list.error} />
      {list.isPending && <Loading />}
      {list.items.map((run) => (
        <Row key={run.id} listed={run} name={nameOf?.(run.workflow)} watched={watched.includes(run)} />
      ))}
      {list.isSuccess && !list.items.length && (
        <Empty icon={IconHistory} title={t("No runs", "실행 기록이 없습니다")}>
          {status || trigger || since
            ? t("Clear a filter to see more.", "필터를 지우면 더 볼 수 있습니다.")
            : t(
                "Press Run in a workflow. Every run is kept here with its data.",
                "워크플로에서 실행을 누르세요. 모든 실행이 데이터와 함께 여기에 남습니다.",
              )}
        </Empty>
      )}
      <LoadMore list={list} />
    </div>
  );
}
