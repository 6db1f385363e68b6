import { Anchor, Badge, Group, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { problemText } from "@/api/client";
import { usePaged } from "@/api/queries";
import type { Schemas } from "@/api/types";
import { t, tx } from "@/i18n";
import { ErrorAlert, Loading, LoadMore } from "@/ui/states";
import { StatusBadge } from "@/ui/Status";
import { wallClock } from "./times";

type Slot = Schemas["SlotOut"];

const STATES = {
  queued: ["yellow", ["In line", "대기 중"]],
  starting: ["gray", ["Starting", "시작 중"]],
  started: ["gray", ["Started", "시작됨"]],
  missed: ["red", ["Missed", "놓침"]],
  skipped: ["yellow", ["Skipped", "건너뜀"]],
  failed: ["red", ["Could not start", "시작 실패"]],
} as const;

export function SlotLine({ slot, label = "" }: { slot: Slot; label?: string }) {
  const [color, words] = STATES[slot.state];
  return (
    <div>
      <Group justify="space-between" gap="xs" wrap="nowrap">
        <Text size="xs" c="dimmed">
          {label}
          {wallClock(slot.at)}
          {slot.until && ` – ${wallClock(slot.until)}`}
        </Text>
        {slot.run_status ? (
          <Anchor component={Link} to={`/runs/${slot.run}`} underline="never" lh={1}>
            <StatusBadge status={slot.run_status} />
          </Anchor>
        ) : (
          <Badge color={color} flex="none">
            {tx(words)}
          </Badge>
        )}
      </Group>
      {slot.reason && <Text size="xs">{problemText(slot.reason)}</Text>}
    </div>
  );
}

export function Slots({ scheduleId }: { scheduleId: string }) {
  const slots = usePaged<Slot>(`/schedules/${scheduleId}/slots`);
  if (slots.isPending) return <Loading />;
  return (
    <Stack gap={8}>
      <ErrorAlert error={slots.error} />
      {slots.items.map((slot) => (
        <SlotLine key={slot.at} slot={slot} />
      ))}
      {slots.items.length === 0 && (
        <Text size="sm" c="dimmed">
          {t("It has not been due yet.", "아직 실행 시각이 되지 않았습니다.")}
        </Text>
      )}
      <LoadMore list={slots} />
    </Stack>
  );
}
