"""Puts back in the queue whatever should be there: runs whose lease ended, whose wait is over, or whose message was
lost. Every process sweeps; each change is conditional, so they do not get in each other's way."""

import asyncio
import contextlib
import time
from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.db.models import Case, F, QuerySet, When
from django.db.models.functions import Least

from apps.common.db import db
from apps.common.errors import TransientError, XgenError
from apps.workflows.models import Run
from apps.workflows.runtime.broker import LANES, nudge, queue_depths
from apps.workflows.runtime.control import announce_end, end_unheld
from apps.workflows.runtime.statements import TAKEOVER_GAP
from apps.workflows.runtime.submission import RESEND_SECONDS
from apps.workflows.runtime.worker import worker

INTERVAL_SECONDS = 0.5
BATCH = 2000
MAX_RESEND_SECONDS = 30
BUSY_RESEND_SECONDS = 300  # with a backlog, a queued run is most likely just waiting its turn

Nudges = list[tuple[str, str]]


def _due(status: str, by: float) -> QuerySet[Run]:
    return Run.objects.filter(due_at__isnull=False, due_at__lte=by, status=status, lane__in=LANES)


def _change(runs: QuerySet[Run], **changes: Any) -> Nudges:
    found = list(runs.order_by("due_at").values_list("id", "lane")[:BATCH])
    if found:
        runs.filter(pk__in=[run_id for run_id, _ in found]).update(**changes)
    return found


def _requeue(runs: QuerySet[Run], **changes: Any) -> Nudges:
    now = time.time()
    return _change(runs, status="queued", queued_at=now, due_at=now + RESEND_SECONDS, **changes)


def take_back(runs: QuerySet[Run]) -> Nudges:
    """End these runs' leases. The new fence refuses anything that their workers still write."""
    crashes = F("crashes") + Case(When(executing=True, then=1), default=0)
    return _requeue(
        runs, fence=F("fence") + 1, event_seq=F("event_seq") + TAKEOVER_GAP, crashes=crashes, executing=False
    )


def wake_if_due(run_id: str) -> Nudges:
    return _requeue(Run.objects.filter(pk=run_id, status="waiting", due_at__lte=time.time()))


def recover_all() -> Nudges:
    """For a process that knows it is the only worker: every lease is dead, and every message is lost."""
    unfinished = Run.objects.filter(due_at__isnull=False, lane__in=LANES)
    while take_back(unfinished.filter(status="running")):
        pass
    queued = unfinished.filter(status="queued")
    queued.update(due_at=time.time() + RESEND_SECONDS)
    return list(queued.exclude(queued_at__lt=time.time() - settings.QUEUE_TTL_SECONDS).values_list("id", "lane"))


def _resend(lane: str, idle: bool) -> Nudges:
    now = time.time()
    wait = Least(RESEND_SECONDS + (now - F("queued_at")) / 4, float(MAX_RESEND_SECONDS))
    return _change(_due("queued", now if idle else now - BUSY_RESEND_SECONDS).filter(lane=lane), due_at=now + wait)


def _expire() -> list[Any]:
    """A run that has begun is never given up, so only those that no worker ever took expire."""
    minutes = f"{settings.QUEUE_TTL_SECONDS / 60:.3g}"
    error = XgenError(
        f"It waited in the queue for over {minutes} minutes and expired. Replay or discard it.",
        ko=f"대기열에서 {minutes}분 넘게 기다려 만료되었습니다. 재시도하거나 폐기하세요.",
        code="run.expired",
    )
    old = Run.objects.filter(due_at__isnull=False, status="queued", started_at=None)
    old = old.filter(queued_at__lt=time.time() - settings.QUEUE_TTL_SECONDS)
    ending = {"status": "failed", "error": error.as_dict(), "dead_letter": True}
    return [end_unheld(old, run_id, **ending) for run_id in list(old.values_list("id", flat=True)[:200])]


def _sweep(ours: Collection[str], end_leases: bool) -> tuple[Nudges, list[Any], bool]:
    now = time.time()
    due = Run.objects.filter(due_at__isnull=False, due_at__lte=now, lane__in=LANES)
    statuses = set(due.values_list("status", flat=True).distinct())
    nudges: Nudges = []
    if "running" in statuses and end_leases:
        nudges += take_back(_due("running", now).exclude(pk__in=ours))
    if "waiting" in statuses:
        nudges += _requeue(_due("waiting", now))
    return nudges, _expire() if "queued" in statuses else [], "queued" in statuses


def send(nudges: Nudges) -> None:
    for run_id, lane in nudges:
        nudge(run_id, lane)


async def sweep_for_ever() -> None:
    trust_leases_at = 0.0
    while True:
        await asyncio.sleep(INTERVAL_SECONDS)
        try:
            ours = [run.run_id for run in worker.held]
            nudges, expired, overdue = await db(_sweep, ours, time.monotonic() > trust_leases_at)
        except TransientError:
            # Nobody could renew while the database was down. Give them the time to.
            trust_leases_at = time.monotonic() + settings.LEASE_SECONDS / 2
            continue
        send(nudges)
        for row in expired:
            announce_end(row)
        if overdue:
            with contextlib.suppress(TransientError):
                for lane, depth in (await queue_depths()).items():
                    send(await db(_resend, lane, depth["ready"] == 0))
