import { Button, Group, Loader, Stack, Text } from "@mantine/core";
import { useDeferredValue, useReducer } from "react";
import { problemText } from "@/api/client";
import { asText, isRecord } from "@/api/json";
import { useRunEvents } from "@/api/runEvents";
import type { Schemas } from "@/api/types";
import { t } from "@/i18n";
import { Disclosure } from "@/ui/Disclosure";
import { Markdown } from "@/ui/Markdown";
import { ErrorAlert } from "@/ui/states";
import { statusLabel } from "@/ui/Status";
import { NamedValues } from "@/ui/value/ValueView";
import { advance, QUEUED, shownText } from "./live";
import { PendingApprovals } from "./PendingApprovals";

export type Turn = Schemas["TurnOut"];

export function LiveAnswer({ run, onDone }: { run: string; onDone(): void }) {
  const [live, dispatch] = useReducer(advance, QUEUED);
  useRunEvents(run, (event) => {
    dispatch(event);
    if (event.event === "done") onDone();
  });
  const text = useDeferredValue(shownText(live));

  return (
    <Stack gap={8} aria-busy>
      {text && <Markdown>{text}</Markdown>}
      {live.status === "waiting" && <PendingApprovals key={live.pauses} run={run} />}
      <Group gap={8}>
        <Loader type="dots" size="xs" />
        <Text size="xs" c="dimmed">
          {(live.status === "running" && live.activity) || statusLabel(live.status)}
        </Text>
      </Group>
    </Stack>
  );
}

function Source({ citation }: { citation: Record<string, unknown> }) {
  const page = citation.page ? t(`, page ${asText(citation.page)}`, `, ${asText(citation.page)}쪽`) : "";
  const name = asText(citation.document ?? citation.title) || t("Source", "출처");
  return (
    <Disclosure title={`[${asText(citation.number)}] ${name}${page}`}>
      <blockquote className="chat-source plain-text">{asText(citation.text ?? citation)}</blockquote>
    </Disclosure>
  );
}

export function Answer({ turn, onRetry }: { turn: Turn; onRetry?(): void }) {
  if (turn.status !== "succeeded") {
    return (
      <Stack gap={6} align="flex-start">
        {turn.status === "failed" && turn.error ? (
          <ErrorAlert error={problemText(turn.error)} />
        ) : (
          <Text size="sm" c="dimmed">
            {t("Stopped.", "중지했습니다.")}
          </Text>
        )}
        {onRetry && (
          <Button size="compact-sm" variant="subtle" onClick={onRetry}>
            {t("Try again", "다시 시도")}
          </Button>
        )}
      </Stack>
    );
  }
  const { citations, ...others } = turn.extras;
  return (
    <Stack gap={8}>
      {turn.answer && <Markdown>{turn.answer}</Markdown>}
      {Array.isArray(citations) &&
        citations.filter(isRecord).map((one, index) => <Source key={index} citation={one} />)}
      {Object.keys(others).length > 0 && <NamedValues values={others} />}
    </Stack>
  );
}
