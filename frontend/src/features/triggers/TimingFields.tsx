import { Chip, Group, NumberInput, Select, Text, TextInput } from "@mantine/core";
import { t } from "@/i18n";
import { timingOf, WEEKDAYS, type Preset, type Repeat } from "./presets";

export function TimingFields({ preset, onChange }: { preset: Preset; onChange(preset: Preset): void }) {
  const set = (changes: Partial<Preset>) => onChange({ ...preset, ...changes });
  const { repeat } = preset;
  const dayNames = t("Mon Tue Wed Thu Fri Sat Sun", "월 화 수 목 금 토 일").split(" ");
  const days = Array.from({ length: 31 }, (_, index) => String(index + 1));

  return (
    <>
      <Group grow align="flex-start" gap="xs">
        <Select
          label={t("Repeat", "반복")}
          allowDeselect={false}
          value={repeat}
          onChange={(next) => set({ repeat: next as Repeat, cron: timingOf(preset)?.cron ?? preset.cron })}
          data={[
            { value: "daily", label: t("Every day", "매일") },
            { value: "weekdays", label: t("Every weekday", "평일마다") },
            { value: "weekly", label: t("Every week", "매주") },
            { value: "monthly", label: t("Every month", "매월") },
            { value: "interval", label: t("At an interval", "일정 간격") },
            { value: "once", label: t("Once", "한 번") },
            { value: "cron", label: t("Cron expression", "cron 식") },
          ]}
        />
        {repeat === "monthly" && (
          <Select
            label={t("Day", "날짜")}
            allowDeselect={false}
            value={preset.day}
            onChange={(day) => set({ day: day! })}
            data={[
              { value: "L", label: t("Last day", "말일") },
              { value: "LW", label: t("Last weekday", "마지막 평일") },
              ...days.map((day) => ({ value: day, label: t(day, `${day}일`) })),
            ]}
          />
        )}
        {["daily", "weekdays", "weekly", "monthly"].includes(repeat) && (
          <TextInput
            type="time"
            label={t("Time", "시각")}
            value={preset.time}
            onChange={(event) => set({ time: event.target.value })}
          />
        )}
        {repeat === "interval" && (
          <>
            <NumberInput
              label={t("Every", "간격")}
              min={1}
              allowDecimal={false}
              allowNegative={false}
              hideControls
              value={preset.count || ""}
              onChange={(count) => set({ count: Number(count) })}
            />
            <Select
              label={t("Unit", "단위")}
              allowDeselect={false}
              value={String(preset.unit)}
              onChange={(unit) => set({ unit: Number(unit) })}
              data={[
                { value: "1", label: t("seconds", "초") },
                { value: "60", label: t("minutes", "분") },
                { value: "3600", label: t("hours", "시간") },
                { value: "86400", label: t("days", "일") },
              ]}
            />
          </>
        )}
        {repeat === "once" && (
          <TextInput
            type="datetime-local"
            label={t("Date and time", "날짜와 시각")}
            value={preset.at}
            onChange={(event) => set({ at: event.target.value })}
          />
        )}
        {repeat === "cron" && (
          <TextInput
            label={t("Expression", "식")}
            description={t("minute hour day month weekday", "분 시 일 월 요일")}
            inputWrapperOrder={["label", "input", "description"]}
            styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
            spellCheck={false}
            value={preset.cron}
            onChange={(event) => set({ cron: event.target.value })}
          />
        )}
      </Group>
      {repeat === "weekdays" && (
        <Text size="xs" c="dimmed">
          {t(
            "To skip holidays, begin the workflow with a “Working day?” node.",
            "휴일을 건너뛰려면 워크플로를 “근무일인가?” 노드로 시작하세요.",
          )}
        </Text>
      )}
      {repeat === "weekly" && (
        <Chip.Group multiple value={preset.weekdays} onChange={(weekdays) => set({ weekdays })}>
          <Group gap={4} role="group" aria-label={t("Days", "요일")}>
            {WEEKDAYS.map((day, index) => (
              <Chip key={day} value={day} size="xs">
                {dayNames[index]}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      )}
    </>
  );
}
