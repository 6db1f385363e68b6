"""Beat's `PeriodicTask` says when. These say what to run, and what became of each firing."""

import base64
import secrets
import time
from datetime import timedelta
from zoneinfo import ZoneInfo

from django.db import models
from django_celery_beat.models import CrontabSchedule, IntervalSchedule, PeriodicTask

from apps.accounts.models import User
from apps.common import recent
from apps.common.fields import ExactJSONField, id_field
from apps.connections.secrecy import encrypt
from apps.schedules.timing import DEFAULT_ZONE, Timing
from apps.workflows.models import Version, Workflow

CRON_FIELDS = ("minute", "hour", "day_of_month", "month_of_year", "day_of_week")


def cron_of(crontab: CrontabSchedule) -> str:
    return " ".join(getattr(crontab, field) for field in CRON_FIELDS)


def seconds_of(interval: IntervalSchedule) -> int:
    return int(timedelta(**{interval.period: interval.every}).total_seconds())


class ScheduleQuerySet(models.QuerySet["Schedule"]):
    def with_timing(self) -> "ScheduleQuerySet":
        return self.select_related("task__crontab", "task__interval", "task__clocked")


class Schedule(models.Model):
    class CatchUp(models.TextChoices):
        LATEST = "latest"
        ALL = "all"
        NONE = "none"

    class Overlap(models.TextChoices):
        ALLOW = "allow"
        SKIP = "skip"
        QUEUE = "queue"

    id = id_field()
    task = models.OneToOneField(PeriodicTask, on_delete=models.CASCADE, related_name="plan")
    workflow = models.ForeignKey(Workflow, on_delete=models.CASCADE, related_name="schedules")
    caller = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")  # who last set it up
    inputs = ExactJSONField(default=dict)
    timezone = models.CharField(max_length=64, default=DEFAULT_ZONE)  # a crontab's own zone comes first
    catch_up = models.CharField(max_length=8, choices=CatchUp.choices, default=CatchUp.LATEST)
    overlap = models.CharField(max_length=8, choices=Overlap.choices, default=Overlap.QUEUE)
    created_at = models.FloatField(default=time.time)
    # The first slot that beat has not dealt with, and the timing it was worked out from. Null if paused or finished.
    next_at = models.BigIntegerField(null=True, db_index=True)
    planned_from = models.TextField(default="")

    objects = ScheduleQuerySet.as_manager()

    @property
    def timing(self) -> Timing:
        task = self.task
        crontab, interval, clocked = task.crontab, task.interval, task.clocked
        starts = task.start_time.timestamp() if task.start_time else self.created_at if interval else 0
        return Timing(
            zone=crontab.timezone if crontab else ZoneInfo(self.timezone),
            cron=crontab and cron_of(crontab),
            every=interval and seconds_of(interval),
            at=clocked and int(clocked.clocked_time.timestamp()),
            starts=int(starts),
            ends=task.expires and int(task.expires.timestamp()),
        )

    def next_runs(self) -> list[str]:
        return self.timing.upcoming(time.time(), 1 if self.task.one_off else 5) if self.task.enabled else []

    def save_choices(self) -> None:
        """Save without `next_at`, which a beat may have moved since this row was read."""
        choices = ["workflow", "caller", "inputs", "timezone", "catch_up", "overlap"]
        self.save(update_fields=None if self._state.adding else choices)


class Slot(models.Model):
    """One due instant of one schedule."""

    class State(models.TextChoices):
        QUEUED = "queued"  # waits for the schedule's previous run
        STARTING = "starting"  # decided; whichever beat comes next submits it
        STARTED = "started"
        MISSED = "missed"
        SKIPPED = "skipped"
        FAILED = "failed"  # the run could not be started

    schedule = models.ForeignKey(Schedule, on_delete=models.CASCADE, related_name="slots", db_index=False)
    at = models.BigIntegerField(db_index=True)
    until = models.BigIntegerField(null=True)  # the row stands for every slot before this one, in a long outage
    state = models.CharField(max_length=16, choices=State.choices)
    # Fixed with the decision to start, since an idempotency key only holds for one caller.
    caller = models.ForeignKey(User, on_delete=models.PROTECT, null=True, related_name="+", db_index=False)
    run = models.CharField(max_length=32, null=True)
    reason = ExactJSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["schedule", "at"], name="slot_once")]
        indexes = [
            models.Index(fields=["at"], name="slot_queued", condition=models.Q(state="queued")),
            models.Index(fields=["at"], name="slot_starting", condition=models.Q(state="starting")),
        ]


def new_secret() -> str:
    return encrypt({"key": base64.b64encode(secrets.token_bytes(24)).decode()})


class Webhook(models.Model):
    id = id_field()
    workflow = models.ForeignKey(Workflow, on_delete=models.CASCADE, related_name="webhooks")
    caller = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    name = models.CharField(max_length=200, blank=True)
    enabled = models.BooleanField(default=True)
    proof = models.CharField(max_length=16)  # secret or signature
    wait = models.PositiveIntegerField()  # seconds to wait for the outputs; 0 answers at once
    body_input = models.CharField(max_length=200, null=True)
    secrets = models.TextField(default=new_secret)  # encrypted


class Alert(models.Model):
    """One thing to do about one failure: send a message, or start a workflow."""

    class State(models.TextChoices):
        PENDING = "pending"
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed"

    source = models.CharField(max_length=64)  # the run that failed, or the slot that could not start
    action = models.CharField(max_length=16)  # notify or start
    version = models.ForeignKey(Version, on_delete=models.CASCADE, related_name="+")
    failure = ExactJSONField()
    state = models.CharField(max_length=16, choices=State.choices, default=State.PENDING)
    attempts = models.IntegerField(default=0)
    error = ExactJSONField(null=True)
    created_at = models.FloatField(default=time.time)
    due_at = models.FloatField(null=True, default=time.time, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "action"], name="alert_once")]


class Mark(models.Model):
    """When something last happened, such as a beat's tick or the search for failed runs."""

    name = models.CharField(primary_key=True, max_length=200)
    at = models.FloatField()

    @classmethod
    def set(cls, name: str, at: float) -> None:
        Mark.objects.bulk_create([Mark(name, at)], update_conflicts=True, unique_fields=["name"], update_fields=["at"])

    @classmethod
    def take_turn(cls, name: str, every: float) -> bool:
        """True for one caller in each period, whichever process it is in."""
        now = time.time()
        mark, created = cls.objects.get_or_create(name=name, defaults={"at": now})
        return created or (abs(now - mark.at) >= every and cls.objects.filter(name=name, at=mark.at).update(at=now) > 0)


recent.watch(Webhook)
