"""Saving a schedule as beat's own rows."""

import time
from datetime import UTC, datetime
from typing import Any, TypeVar

from django.db import models, transaction
from django_celery_beat.models import ClockedSchedule, CrontabSchedule, IntervalSchedule, PeriodicTask

from apps.accounts.audit import audit
from apps.accounts.models import User
from apps.common.errors import UserError
from apps.schedules.models import CRON_FIELDS, Schedule
from apps.schedules.timing import Timing
from apps.schedules.words import describe

M = TypeVar("M", bound=models.Model)

TASK = "xgen.start_run"
PERIODS = [(86_400, "days"), (3600, "hours"), (60, "minutes"), (1, "seconds")]


def task_name(schedule: Schedule) -> str:
    return f"{schedule.workflow.name[:180]} #{schedule.id[-8:]}"


def set_timing(task: PeriodicTask, timing: Timing) -> None:
    task.crontab = task.interval = task.clocked = None
    task.one_off = timing.at is not None
    if timing.cron:
        fields = dict(zip(CRON_FIELDS, timing.cron.split(), strict=True))
        task.crontab = _shared(CrontabSchedule, timezone=timing.zone, **fields)
    elif timing.every:
        size, period = next(period for period in PERIODS if timing.every % period[0] == 0)
        task.interval = _shared(IntervalSchedule, every=timing.every // size, period=period)
    elif timing.at is not None:
        task.clocked = _shared(ClockedSchedule, clocked_time=datetime.fromtimestamp(timing.at, UTC))


def _shared(model: type[M], **fields: Any) -> M:
    # Beat's tables allow duplicates, which get_or_create refuses.
    return model._default_manager.filter(**fields).first() or model._default_manager.create(**fields)


def set_enabled(user: User, schedule: Schedule, enabled: bool) -> None:
    with transaction.atomic():
        schedule.task.enabled = enabled
        schedule.task.save(update_fields=["enabled"])
        audit(user, "schedule.resume" if enabled else "schedule.pause", schedule.workflow_id)


def twin_of(schedule: Schedule) -> Schedule | None:
    """Another schedule of the workflow with the same meaning and inputs, however its cron is spelt."""
    meaning = _meaning(schedule)
    others = Schedule.objects.filter(workflow=schedule.workflow).exclude(pk=schedule.pk)
    alike = [pk for pk, inputs in others.values_list("pk", "inputs") if inputs == schedule.inputs]
    return next((other for other in others.with_timing().filter(pk__in=alike) if _meaning(other) == meaning), None)


def _meaning(schedule: Schedule) -> tuple[object, ...]:
    timing, task = schedule.timing, schedule.task
    when = (describe(timing), timing.zone.key) if timing.cron else (timing.every, timing.at)
    return when, task.start_time, task.expires, task.one_off


def require_future(timing: Timing) -> None:
    if next(timing.after(time.time()), None) is None:
        raise UserError(
            "This schedule would never run. Choose a time in the future.",
            ko="이 일정은 실행될 일이 없습니다. 미래의 시각을 고르세요.",
            field="at",
        )
