import { Button, Progress, Stack, Tabs, Text } from "@mantine/core";
import { IconArrowLeft } from "@tabler/icons-react";
import { useState, type ReactNode } from "react";
import { useStore } from "zustand";
import { isRecord } from "@/api/json";
import { hasEnded, type Step } from "@/api/types";
import type { LiveStore } from "@/features/canvas/liveRun";
import { progressOf } from "@/features/canvas/NodeStatus";
import { t } from "@/i18n";
import { formatElapsed, groupDigits } from "@/i18n/format";
import { Markdown } from "@/ui/Markdown";
import { ErrorAlert, Loading } from "@/ui/states";
import { StatusIcon } from "@/ui/Status";
import { NamedValues, ValueView } from "@/ui/value/ValueView";
import { Approvals, Failure } from "./RunOutcome";
import { pathLabel, useStep } from "./steps";
import { Timeline } from "./Timeline";

interface Props {
  runId: string;
  /** It need not have its data. */
  stage: Step;
  live: LiveStore;
  inLoop: boolean;
  actions?: ReactNode;
}

function Note({ children }: { children: ReactNode }) {
  return (
    <Text size="sm" c="dimmed">
      {children}
    </Text>
  );
}

function Values({ values }: { values: unknown }) {
  const entries = isRecord(values) && !values.kind ? Object.entries(values) : undefined;
  if (values === null || values === undefined || entries?.length === 0)
    return <Note>{t("Nothing to show.", "보여 줄 값이 없습니다.")}</Note>;
  // A chart only passes its table on.
  if (["table", "text", "chart,table"].includes(String(entries?.map(([name]) => name))))
    return <ValueView value={entries![0][1]} />;
  return entries ? <NamedValues values={values} /> : <ValueView value={values} />;
}

function useStream(live: LiveStore, step: Step) {
  return useStore(live, ({ streams }) => {
    const stream = streams[step.node];
    const isPart = stream?.path.startsWith(`${step.path && `${step.path}/`}${step.node}:`);
    return isPart || (stream?.path === step.path && stream.attempt === step.attempt) ? stream : undefined;
  });
}

function Unfinished({ runId, step, live }: { runId: string; step: Step; live: LiveStore }) {
  const text = useStream(live, step)?.text;
  const progress = progressOf(step);
  return (
    <>
      {progress?.fraction !== undefined && (
        <Progress value={progress.fraction * 100} aria-label={t("Progress", "진행률")} />
      )}
      {text ? (
        <Markdown>{text}</Markdown>
      ) : (
        <Note>
          {progress?.text ?? (step.status === "waiting" ? t("Waiting…", "기다리는 중…") : t("Running…", "실행 중…"))}
        </Note>
      )}
      {step.status === "waiting" && <Approvals runId={runId} live={live} />}
    </>
  );
}

function Logs({ step, stored, live }: { step: Step; stored?: string[]; live: LiveStore }) {
  const streamed = useStream(live, step)?.logs;
  const lines = stored?.length ? stored : (streamed ?? []);
  return lines.length ? (
    <pre className="step-log">{lines.join("\n")}</pre>
  ) : (
    <Note>{t("It wrote no log.", "로그가 없습니다.")}</Note>
  );
}

function facts({ usage, ...step }: Step): string {
  const tokens = usage && groupDigits(Number(usage.input_tokens) + Number(usage.output_tokens));
  const origins = { reused: t("reused", "재사용"), pinned: t("pinned", "고정됨") };
  return [
    pathLabel(step.path),
    step.attempt > 1 && t(`attempt ${step.attempt}`, `${step.attempt}번째 시도`),
    step.origin ? origins[step.origin] : formatElapsed(step),
    tokens && t(`${tokens} tokens`, `${tokens} 토큰`),
  ]
    .filter(Boolean)
    .join(" · ");
}

/** One step's output, inputs and log, with a way to its other attempts and iterations, and to the steps within it. */
export function StepData({ runId, stage, live, inLoop, actions }: Props) {
  const [tab, setTab] = useState<string | null>("output");
  const [trail, setTrail] = useState<{ runId: string; steps: Step[] }>();
  const steps = trail?.runId === runId ? trail.steps : [];
  const shown = steps.at(-1) ?? stage;
  const { data, error } = useStep(runId, shown);
  const step = shown === stage || !data ? shown : data;
  const hasParts = step.progress != null || /^(for_each|repeat|workflow\.call|.*agent.*|.*per_row)$/.test(step.type);
  const goTo = (next: Step[]) => {
    setTrail({ runId, steps: next });
    setTab("output");
  };

  return (
    <Tabs value={tab} onChange={setTab} keepMounted={false} className="dock-tabs">
      <div className="dock-head step-head">
        <Tabs.List>
          <Tabs.Tab value="output">{t("Output", "출력")}</Tabs.Tab>
          <Tabs.Tab value="inputs">{t("Given", "받은 값")}</Tabs.Tab>
          <Tabs.Tab value="log">{t("Log", "로그")}</Tabs.Tab>
          {hasParts && <Tabs.Tab value="parts">{t("Items", "항목별")}</Tabs.Tab>}
          {(inLoop || stage.attempt > 1) && (
            <Tabs.Tab value="others">{inLoop ? t("Rounds", "회차별") : t("Attempts", "시도별")}</Tabs.Tab>
          )}
        </Tabs.List>
        <Text className="spacer" size="xs" c="dimmed" ta="right" truncate>
          {steps.length > 0 && `${step.title || step.node} `}
          {facts(step)}
        </Text>
        <StatusIcon status={step.status} size={15} />
        {steps.length > 0 ? (
          <Button
            size="compact-xs"
            variant="subtle"
            leftSection={<IconArrowLeft size={13} />}
            onClick={() => goTo(steps.slice(0, -1))}
          >
            {t("Back", "뒤로")}
          </Button>
        ) : (
          actions
        )}
      </div>
      <Tabs.Panel value="output" className="dock-body" tabIndex={0}>
        <Stack gap="sm">
          {step.error && <Failure problem={step.error} />}
          {!hasEnded(step.status) && <Unfinished runId={runId} step={step} live={live} />}
          {step.status === "skipped" && (
            <Note>
              {t("It was skipped: no wire into it delivered.", "들어오는 연결선에 도착한 것이 없어 건너뛰었습니다.")}
            </Note>
          )}
          {step.status === "cancelled" && !step.error && <Note>{t("It was stopped.", "중지되었습니다.")}</Note>}
          {step.status === "succeeded" &&
            (data ? <Values values={data.outputs} /> : error ? <ErrorAlert error={error} /> : <Loading />)}
        </Stack>
      </Tabs.Panel>
      <Tabs.Panel value="inputs" className="dock-body" tabIndex={0}>
        {data && <Values values={data.inputs} />}
      </Tabs.Panel>
      <Tabs.Panel value="log" className="dock-body" tabIndex={0}>
        <Logs step={step} stored={data?.logs} live={live} />
      </Tabs.Panel>
      <Tabs.Panel value="parts" className="dock-body">
        <Timeline
          runId={runId}
          live={live}
          under={`${step.path && `${step.path}/`}${step.node}:`}
          onChoose={(part) => goTo([...steps, part])}
        />
      </Tabs.Panel>
      <Tabs.Panel value="others" className="dock-body">
        <Timeline
          runId={runId}
          live={live}
          node={stage.node}
          chosen={step.number}
          onChoose={(other) => goTo([other])}
        />
      </Tabs.Panel>
    </Tabs>
  );
}
