"""Whether schedules are being served, for the dashboard, the metrics and the editor."""

import os
import socket
import time

from apps.schedules.models import Mark, Schedule, ScheduleQuerySet
from apps.schedules.slots import GRACE_SECONDS

BEAT_MARK = "beat "
HEARTBEAT_SECONDS = 10


class Heartbeat:
    """This process's sign that its beat is running."""

    def __init__(self) -> None:
        self.name, self.shown_at = f"{BEAT_MARK}{socket.gethostname()}:{os.getpid()}", 0.0

    def show(self) -> None:
        if abs((now := time.time()) - self.shown_at) >= HEARTBEAT_SECONDS:
            Mark.set(self.name, now)
            self.shown_at = now

    def withdraw(self) -> None:
        Mark.objects.filter(name=self.name).delete()


def live_beats() -> list[str]:
    alive = Mark.objects.filter(name__startswith=BEAT_MARK, at__gt=time.time() - 3 * HEARTBEAT_SECONDS)
    return [name.removeprefix(BEAT_MARK) for name in alive.values_list("name", flat=True)]


def overdue_schedules() -> ScheduleQuerySet:
    return Schedule.objects.filter(next_at__lt=time.time() - GRACE_SECONDS)


def is_overdue(schedule: Schedule) -> bool:
    return schedule.next_at is not None and schedule.next_at < time.time() - GRACE_SECONDS
