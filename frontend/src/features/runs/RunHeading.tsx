import { Anchor, Button, Text } from "@mantine/core";
import { Link } from "react-router";
import { toJson } from "@/api/json";
import type { Run, Schemas } from "@/api/types";
import type { LiveStore } from "@/features/canvas/liveRun";
import { t } from "@/i18n";
import { formatElapsed, formatTime, groupDigits } from "@/i18n/format";
import { StatusBadge } from "@/ui/Status";
import { RunActions } from "./RunActions";
import { triggerLabel } from "./RunList";

export function RunHeading({ run, detail, live }: { run: Run; detail: Schemas["RunDetail"]; live: LiveStore }) {
  const version = detail.version_number === null ? t("draft", "초안") : `v${detail.version_number}`;
  const facts = [
    version,
    `${triggerLabel(run.trigger)}, ${detail.caller}`,
    formatTime(run.created_at),
    formatElapsed(run),
    run.tokens > 0 && t(`${groupDigits(run.tokens)} tokens`, `${groupDigits(run.tokens)} 토큰`),
    Number(String(run.cost)) > 0 && `${t("cost", "비용")} ${run.cost}`,
  ];
  return (
    <>
      <StatusBadge status={run.status} />
      <Text size="xs" c="dimmed" truncate flex={1}>
        {facts.filter(Boolean).join(" · ")}{" "}
        {run.resumed_from && (
          <Anchor component={Link} to={`/runs/${run.resumed_from}`} inherit underline="always">
            {t("resumes an earlier run", "이전 실행에서 이어짐")}
          </Anchor>
        )}
      </Text>
      {detail.document && (
        <Button
          component={Link}
          to={`/workflows/${run.workflow}`}
          state={{ compare: { title: `${version} (${formatTime(run.created_at)})`, json: toJson(detail.document) } }}
          size="xs"
          variant="subtle"
        >
          {t("Changes since", "이후 변경 내용")}
        </Button>
      )}
      {detail.document && (
        <Button
          component={Link}
          to={`/workflows/${run.workflow}`}
          state={{ open: run.error?.node }}
          size="xs"
          variant="default"
        >
          {run.error?.node ? t("Fix in the editor", "편집기에서 고치기") : t("Open the editor", "편집기 열기")}
        </Button>
      )}
      <RunActions run={run} detail={detail} live={live} />
    </>
  );
}
