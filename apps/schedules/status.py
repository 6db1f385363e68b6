"""Whether schedules are being served, for the dashboard, the metrics and the editor."""

import time

from apps.schedules.models import Mark, Schedule, ScheduleQuerySet
from apps.schedules.slots import GRACE_SECONDS

BEAT_MARK = "beat "
HEARTBEAT_SECONDS = 10


def live_beats() -> list[str]:
    alive = Mark.objects.filter(name__startswith=BEAT_MARK, at__gt=time.time() - 3 * HEARTBEAT_SECONDS)
    return [name.removeprefix(BEAT_MARK) for name in alive.values_list("name", flat=True)]


def overdue_schedules() -> ScheduleQuerySet:
    return Schedule.objects.filter(next_at__lt=time.time() - GRACE_SECONDS)


def is_overdue(schedule: Schedule) -> bool:
    return schedule.next_at is not None and schedule.next_at < time.time() - GRACE_SECONDS
