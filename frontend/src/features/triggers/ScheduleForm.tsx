import { Paper, Select, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { api } from "@/api/client";
import type { Schemas } from "@/api/types";
import { InputsForm } from "@/features/runs/InputsForm";
import type { Input } from "@/graph/inputs";
import { t } from "@/i18n";
import { Disclosure } from "@/ui/Disclosure";
import { ErrorAlert } from "@/ui/states";
import { DEFAULT_PRESET, presetOf, timingOf } from "./presets";
import { wallClock } from "./times";
import { TimingFields } from "./TimingFields";

type Schedule = Schemas["ScheduleOut"];

interface Props {
  workflowId: string;
  /** The start node's inputs. */
  declared: Input[];
  schedule?: Schedule;
  onDone(): Promise<void>;
}

export function ScheduleForm({ workflowId, declared, schedule, onDone }: Props) {
  const [preset, setPreset] = useState(schedule ? presetOf(schedule) : DEFAULT_PRESET);
  const [timezone, setTimezone] = useState(schedule?.timezone ?? "Asia/Seoul");
  const [catchUp, setCatchUp] = useState<string>(schedule?.catch_up ?? "latest");
  const [overlap, setOverlap] = useState<string>(schedule?.overlap ?? "queue");
  const zones = useMemo(() => [...new Set([timezone, "UTC", ...Intl.supportedValuesOf("timeZone")])], [timezone]);
  const when = useMemo(() => timingOf(preset) && { ...timingOf(preset), timezone }, [preset, timezone]);

  async function save(inputs: Record<string, unknown>) {
    if (!when) throw new Error(t("Fill in when it runs.", "실행 시각을 입력하세요."));
    const body = { ...when, inputs, catch_up: catchUp, overlap };
    if (!schedule) await api.post(`/workflows/${workflowId}/schedules`, body);
    else await api.put(`/schedules/${schedule.id}`, { ...body, enabled: schedule.enabled || preset.repeat === "once" });
    await onDone();
  }

  return (
    <Stack gap="sm">
      <TimingFields preset={preset} onChange={setPreset} />
      <Select
        label={t("Time zone", "시간대")}
        searchable
        limit={50}
        allowDeselect={false}
        data={zones}
        value={timezone}
        onChange={(zone) => setTimezone(zone!)}
      />
      <Preview when={when} />
      <InputsForm inputs={declared} initial={schedule?.inputs} onSubmit={save} action={t("Save schedule", "일정 저장")}>
        <Disclosure
          title={t("If it falls behind", "일정이 밀렸을 때")}
          reveal={catchUp !== "latest" || overlap !== "queue"}
        >
          <Stack gap="xs">
            <Select
              label={t("After XGEN was down", "XGEN이 중단된 뒤에는")}
              allowDeselect={false}
              value={catchUp}
              onChange={(choice) => setCatchUp(choice!)}
              data={[
                { value: "latest", label: t("Run once for what was missed", "놓친 실행을 한 번만 실행") },
                { value: "all", label: t("Run every missed time, up to 100", "놓친 실행을 모두 실행(최대 100회)") },
                { value: "none", label: t("Wait for the next time", "다음 예정 시각까지 대기") },
              ]}
            />
            <Select
              label={t("If the previous run has not ended", "이전 실행이 끝나지 않았으면")}
              allowDeselect={false}
              value={overlap}
              onChange={(choice) => setOverlap(choice!)}
              data={[
                { value: "queue", label: t("Start when it ends", "끝난 뒤에 시작") },
                { value: "skip", label: t("Skip this time", "이번에는 건너뜀") },
                { value: "allow", label: t("Start anyway", "그대로 시작") },
              ]}
            />
          </Stack>
        </Disclosure>
      </InputsForm>
    </Stack>
  );
}

/** From the server, which computes it with the code that fires. */
function Preview({ when }: { when: Schemas["When"] | null }) {
  const [settled] = useDebouncedValue(when, 150);
  const preview = useQuery({
    queryKey: ["schedule preview", settled],
    queryFn: () => api.post<Schemas["TimingOut"]>("/schedules/preview", settled),
    enabled: settled !== null,
    placeholderData: keepPreviousData,
    retry: false,
    gcTime: 0,
  });
  if (preview.error) return <ErrorAlert error={preview.error} />;
  if (!when || !preview.data) return null;
  return (
    <Paper p="sm" bg="var(--accent-wash)" role="status">
      <Text size="sm" fw={600} mb={4}>
        {t(...preview.data.description)}
      </Text>
      {preview.data.next_runs.map((run) => (
        <Text key={run} size="xs" c="var(--soft-text)" className="plain-text">
          {wallClock(run)} · UTC{run.slice(19)}
        </Text>
      ))}
    </Paper>
  );
}
