"""Keeping each schedule's next slot true to beat's rows, whether the API or the admin changed them."""

import time
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django_celery_beat.models import ClockedSchedule, CrontabSchedule, IntervalSchedule, PeriodicTask

from apps.common import signals
from apps.common.errors import UserError
from apps.schedules.models import Schedule, Slot

RELATIONS = {
    Schedule: "pk",
    PeriodicTask: "task",
    CrontabSchedule: "task__crontab",
    IntervalSchedule: "task__interval",
    ClockedSchedule: "task__clocked",
}
PAUSED = UserError("The schedule was paused.", ko="일정이 일시 중지되었습니다.", code="schedule.paused")


def replan(sender: type, instance: Any, **_: Any) -> None:
    """A new timing counts from now. An unchanged one keeps its place, so that an edit hides no missed slot."""
    affected = Schedule.objects.with_timing().filter(**{RELATIONS[sender]: instance.pk})
    with transaction.atomic():
        for schedule in affected.select_for_update(of=["self"]):
            timing, enabled = schedule.timing, schedule.task.enabled
            plan = repr(timing) if enabled else ""
            if plan != schedule.planned_from:
                next_at = next(timing.after(time.time()), None) if enabled else None
                Schedule.objects.filter(pk=schedule.pk).update(next_at=next_at, planned_from=plan)
            if not enabled:
                schedule.slots.filter(state=Slot.State.QUEUED).update(state=Slot.State.SKIPPED, reason=PAUSED.as_dict())
        transaction.on_commit(lambda: signals.send("schedules"))


for model in RELATIONS:
    post_save.connect(replan, sender=model)


@receiver(post_delete, sender=Schedule)
def delete_task(instance: Schedule, **_: Any) -> None:
    PeriodicTask.objects.filter(pk=instance.task_id).delete()
