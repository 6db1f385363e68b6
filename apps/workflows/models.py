"""Runs and steps keep their times as seconds since 1970, so the group commit's SQL is the same on both databases."""

import time

from django.db import models

from apps.accounts.models import Owned, User
from apps.common import recent
from apps.common.fields import ExactJSONField, id_field


class Workflow(Owned):
    share_kind = "workflow"

    name = models.CharField(max_length=200)
    draft = ExactJSONField()
    revision = models.PositiveIntegerField(default=1)
    pins = ExactJSONField(default=dict)
    published = models.ForeignKey("Version", on_delete=models.SET_NULL, null=True, related_name="+")
    temporary = models.BooleanField(default=False)  # made by `xgen run`, and listed nowhere
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name


class Version(models.Model):
    """A document that never changes. Those without a number only serve runs of the draft."""

    id = id_field()
    workflow = models.ForeignKey(Workflow, on_delete=models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(null=True)
    label = models.CharField(max_length=200, blank=True)
    revision = models.PositiveIntegerField()
    document = ExactJSONField()
    author = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workflow", "number"], name="version_number")]


class Run(models.Model):
    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        WAITING = "waiting"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    FINAL = (Status.SUCCEEDED, Status.FAILED, Status.CANCELLED)

    id = id_field()
    workflow = models.ForeignKey(Workflow, on_delete=models.DO_NOTHING, related_name="runs", db_index=False)
    version = models.ForeignKey(Version, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    caller = models.ForeignKey(User, on_delete=models.PROTECT, related_name="+", db_index=False)
    trigger = models.CharField(max_length=16)  # api, editor, form, chat, mcp, schedule, webhook, failure, test, cli
    lane = models.CharField(max_length=16)  # interactive, batch, or local for `xgen run`
    idempotency_key = models.CharField(max_length=64, null=True)
    inputs = ExactJSONField()
    options = ExactJSONField()
    status = models.CharField(max_length=16, choices=Status.choices)
    outputs = ExactJSONField(null=True)
    error = ExactJSONField(null=True)
    tokens = models.BigIntegerField(db_default=0)
    cost = models.DecimalField(max_digits=18, decimal_places=8, db_default=0)
    created_at = models.FloatField(default=time.time)
    started_at = models.FloatField(null=True)
    ended_at = models.FloatField(null=True)

    queued_at = models.FloatField(null=True)
    # When the sweeper next looks: to send the message again, to end the lease, or to wake the run. Null once final.
    due_at = models.FloatField(null=True)
    worker = models.CharField(max_length=100, db_default="")
    fence = models.IntegerField(db_default=0)
    event_seq = models.BigIntegerField(db_default=0)
    executing = models.BooleanField(db_default=False)
    crashes = models.IntegerField(db_default=0)  # workers lost since its last outside step
    poked = models.BooleanField(db_default=False)  # an approval was decided
    cancel_requested = models.BooleanField(db_default=False)
    dead_letter = models.BooleanField(db_default=False)  # expired or crashing, and not yet replayed or discarded

    class Meta:
        indexes = [
            models.Index(fields=["workflow", "id"], name="run_history"),
            # Always true. Only a query that says it gets this index, which SQLite would prefer to better ones.
            models.Index(fields=["trigger", "id"], name="run_trigger", condition=models.Q(trigger__gt="")),
            # These two are for the history, which leaves out the local lane. Other queries keep their own indexes.
            models.Index(fields=["caller", "id"], name="run_caller", condition=~models.Q(lane="local")),
            # It has none of the statuses that every run passes through. SQLite can use an OR here, but not an IN.
            models.Index(
                fields=["status", "id"],
                name="run_status",
                condition=~models.Q(lane="local")
                & (models.Q(status="failed") | models.Q(status="waiting") | models.Q(status="cancelled")),
            ),
            models.Index(fields=["due_at"], name="run_due", condition=models.Q(due_at__isnull=False)),
            models.Index(fields=["ended_at"], name="run_failed", condition=models.Q(status="failed")),
            models.Index(fields=["id"], name="run_dead_letter", condition=models.Q(dead_letter=True)),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["idempotency_key"], name="run_once", condition=models.Q(idempotency_key__isnull=False)
            )
        ]


class Step(models.Model):
    """One attempt of one node in one iteration. `number` orders a run's steps."""

    pk = models.CompositePrimaryKey("run_id", "number")
    run = models.ForeignKey(Run, on_delete=models.DO_NOTHING, related_name="steps", db_index=False, db_constraint=False)
    number = models.IntegerField()
    node = models.TextField()
    path = models.TextField()  # "" at the top; "teams:2/members:0" within loops
    attempt = models.IntegerField()
    type = models.CharField(max_length=100)
    status = models.CharField(max_length=16)
    started_at = models.FloatField()
    ended_at = models.FloatField(null=True)
    fingerprint = models.CharField(max_length=32)
    inputs = ExactJSONField(null=True)
    outputs = ExactJSONField(null=True)
    details = ExactJSONField(null=True)  # ports, error, logs, usage and the like, where there are any


class Blob(Owned):
    """A stored file or table. It is removed once it is not `kept` and no run uses it."""

    share_kind = "file"

    name = models.CharField(max_length=255)
    size = models.BigIntegerField()
    content_type = models.CharField(max_length=255)
    kept = models.BooleanField(default=False)

    @property
    def storage_name(self) -> str:
        return f"blobs/{self.id[-2:]}/{self.id}"


class BlobUse(models.Model):
    pk = models.CompositePrimaryKey("run_id", "blob_id")
    run = models.ForeignKey(Run, on_delete=models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    blob = models.ForeignKey(Blob, on_delete=models.CASCADE, related_name="uses")


class Approval(models.Model):
    id = id_field()
    run = models.ForeignKey(Run, on_delete=models.DO_NOTHING, related_name="approvals", db_constraint=False)
    key = models.TextField()
    node = models.TextField()
    title = models.TextField()
    request = ExactJSONField()  # message and details
    approvers = models.ManyToManyField(User, related_name="+")
    outcome = models.CharField(max_length=16, default="pending")  # or approved, rejected, timeout, cancelled
    decided_by = models.CharField(max_length=150, blank=True)
    comment = models.TextField(blank=True)
    created_at = models.FloatField(default=time.time)
    expires_at = models.FloatField(null=True)
    decided_at = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="approval_once")]


class Worker(models.Model):
    """A process that runs workflows, as it last reported."""

    id = models.CharField(primary_key=True, max_length=100)
    seen_at = models.FloatField()
    runs = models.IntegerField()


recent.watch(Workflow)
