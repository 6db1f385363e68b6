import {
  IconAlertCircleFilled,
  IconBan,
  IconCircleCheckFilled,
  IconCircleDashed,
  IconClock,
  IconCircleDot,
  IconPlayerPauseFilled,
} from "@tabler/icons-react";
import type { Run, Step } from "@/api/types";
import { tx } from "@/i18n";

export type Status = Run["status"] | Step["status"];

const STATUSES = {
  queued: { icon: IconClock, label: ["Queued", "대기열"] },
  running: { icon: IconCircleDot, label: ["Running", "실행 중"] },
  waiting: { icon: IconPlayerPauseFilled, label: ["Waiting", "기다리는 중"] },
  succeeded: { icon: IconCircleCheckFilled, label: ["Succeeded", "성공"] },
  failed: { icon: IconAlertCircleFilled, label: ["Failed", "실패"] },
  cancelled: { icon: IconBan, label: ["Cancelled", "취소됨"] },
  skipped: { icon: IconCircleDashed, label: ["Skipped", "건너뜀"] },
} as const;

export function statusLabel(status: Status): string {
  return tx(STATUSES[status].label);
}

export function StatusIcon({ status, size = 16 }: { status: Status; size?: number }) {
  const Icon = STATUSES[status].icon;
  return <Icon size={size} className="status-icon" data-status={status} role="img" aria-label={statusLabel(status)} />;
}

export function StatusBadge({ status }: { status: Status }) {
  const Icon = STATUSES[status].icon;
  return (
    <span className="status-badge" data-status={status}>
      <Icon size={14} className="status-icon" data-status={status} aria-hidden />
      {statusLabel(status)}
    </span>
  );
}
