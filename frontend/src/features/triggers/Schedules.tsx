import { Alert, Menu, Modal, Text } from "@mantine/core";
import { useState } from "react";
import { api } from "@/api/client";
import type { Run, Schemas } from "@/api/types";
import type { Input } from "@/graph/inputs";
import { t } from "@/i18n";
import { confirm } from "@/ui/confirm";
import { ScheduleForm } from "./ScheduleForm";
import { SlotLine, Slots } from "./Slots";
import { wallClock } from "./times";
import { TriggerCard } from "./TriggerCard";
import { TriggerSection, useTriggers } from "./TriggerSection";

type Schedule = Schemas["ScheduleOut"];

interface Props {
  workflowId: string;
  declared: Input[];
  watchRun(runId: string): void;
}

export function Schedules({ workflowId, declared, watchRun }: Props) {
  const list = useTriggers<Schedule>(`/workflows/${workflowId}/schedules`, 5000);
  const [editing, setEditing] = useState<Schedule | "new" | null>(null);
  const [history, setHistory] = useState<Schedule | null>(null);

  async function remove(schedule: Schedule) {
    const title = t("Delete this schedule?", "이 일정을 삭제할까요?");
    if (await confirm({ title, message: t(...schedule.description), action: t("Delete", "삭제") })) {
      await api.delete(`/schedules/${schedule.id}`);
    }
  }

  async function runNow(schedule: Schedule) {
    watchRun((await api.post<Run>(`/schedules/${schedule.id}/run`)).id);
  }

  return (
    <TriggerSection
      title={t("Schedules", "일정")}
      add={t("Add schedule", "일정 추가")}
      onAdd={() => setEditing("new")}
      hint={t("Run this workflow at set times, with nobody there.", "정해진 시각에 이 워크플로를 자동으로 실행합니다.")}
      list={list}
    >
      {list.items?.map((schedule) => (
        <TriggerCard
          key={schedule.id}
          title={t(...schedule.description)}
          enabled={schedule.enabled}
          onSwitch={(enabled) => list.change(() => api.patch(`/schedules/${schedule.id}`, { enabled }))}
          menu={
            <>
              <Menu.Item onClick={() => setEditing(schedule)}>{t("Edit", "수정")}</Menu.Item>
              <Menu.Item onClick={() => list.change(() => runNow(schedule))}>{t("Run now", "지금 실행")}</Menu.Item>
              <Menu.Item onClick={() => setHistory(schedule)}>{t("History", "실행 내역")}</Menu.Item>
              <Menu.Item c="var(--bad)" onClick={() => list.change(() => remove(schedule))}>
                {t("Delete", "삭제")}
              </Menu.Item>
            </>
          }
        >
          <Text size="xs" c="dimmed">
            {schedule.timezone} · {t(`runs as ${schedule.runs_as}`, `${schedule.runs_as} 권한으로 실행`)}
          </Text>
          {schedule.next_runs.length > 0 && (
            <Text size="xs">
              {t("Next: ", "다음: ")}
              {wallClock(schedule.next_runs[0])}
            </Text>
          )}
          {schedule.last_slot && <SlotLine slot={schedule.last_slot} label={t("Last: ", "최근: ")} />}
          {schedule.overdue && (
            <Alert color="red" p="xs">
              {t(
                "Overdue: the scheduler is not running. Tell an admin.",
                "스케줄러가 멈춰 실행이 지연되고 있습니다. 관리자에게 알리세요.",
              )}
            </Alert>
          )}
        </TriggerCard>
      ))}
      <Modal opened={editing !== null} onClose={() => setEditing(null)} title={t("Schedule", "일정")} size={520}>
        {editing && (
          <ScheduleForm
            workflowId={workflowId}
            declared={declared}
            schedule={editing === "new" ? undefined : editing}
            onDone={() => list.refetch().then(() => setEditing(null))}
          />
        )}
      </Modal>
      <Modal opened={history !== null} onClose={() => setHistory(null)} title={history && t(...history.description)}>
        {history && <Slots scheduleId={history.id} />}
      </Modal>
    </TriggerSection>
  );
}
