"""Unfinished runs and who works on them, from the database, which is the truth even when the broker is down."""

import time
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Count, Min, QuerySet

from apps.workflows.models import Run, Worker
from apps.workflows.runtime.broker import LANES


@dataclass
class Lane:
    name: str
    queued: int = 0
    running: int = 0
    waiting: int = 0
    oldest_wait: float = 0


def unfinished_runs() -> QuerySet[Run]:
    """Found through two small indexes. A run that waits for a person has no due time."""
    due = Run.objects.filter(due_at__isnull=False)
    waiting = Run.objects.filter(status=Run.Status.WAITING).exclude(lane="local")
    return Run.objects.filter(pk__in=due.values("pk").union(waiting.values("pk")))


def lanes() -> list[Lane]:
    found = {name: Lane(name) for name in LANES}
    groups = unfinished_runs().filter(lane__in=LANES).values_list("lane", "status")
    for name, status, count, since in groups.annotate(Count("pk"), Min("queued_at")):
        setattr(found[name], status, count)
        if status == Run.Status.QUEUED and since:
            found[name].oldest_wait = max(time.time() - since, 0)
    return list(found.values())


def live_workers() -> list[Worker]:
    return list(Worker.objects.filter(seen_at__gt=time.time() - 2 * settings.LEASE_SECONDS).order_by("id"))


def dead_letters() -> QuerySet[Run]:
    return Run.objects.filter(dead_letter=True).order_by("-id")
