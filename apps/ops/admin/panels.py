"""What each panel of the dashboard shows. Its template has the same name."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.utils import translation

from apps.common.db import db
from apps.connections.breakers.control import list_breakers
from apps.connections.models import BreakerTransition
from apps.ops import health, queues, retention
from apps.ops.activity import Period, activity
from apps.ops.admin.charts import charts
from apps.ops.models import Memo
from apps.ops.tallies import DAY
from apps.schedules.models import Alert, Schedule, Slot
from apps.schedules.status import overdue_schedules
from apps.search.administration import list_collections

ROWS = 10

Context = dict[str, Any]
Panel = Callable[["View"], Awaitable[Context]]


@dataclass(frozen=True)
class View:
    period: Period
    zone: ZoneInfo
    language: str


def _activity(view: View) -> Context:
    figures = activity(view.period, view.zone)
    with translation.override(view.language):
        return {"activity": figures, "charts": charts(figures, view.period, view.zone)}


async def _summary(_: View) -> Context:
    report, letters, overdue = await asyncio.gather(
        health.report(), db(queues.dead_letters().count), db(overdue_schedules().count)
    )
    try:
        stopped = sum(breaker.state != "closed" for breaker in await health.within_limit(list_breakers()))
    except Exception:
        stopped = 0  # their store is down, which shows among the failing
    return {"failing": len(report.failing), "stopped": stopped, "letters": letters, "overdue": overdue}


async def _health(_: View) -> Context:
    report = await health.report()
    return {"report": report, "checks": sorted(report.checks, key=lambda check: (check.ok, check.kind != "core"))}


async def _breakers(_: View) -> Context:
    breakers = await health.within_limit(list_breakers())
    history = await db(list, BreakerTransition.objects.order_by("-id")[: 2 * ROWS])
    return {"breakers": breakers[:100], "more": len(breakers[100:]), "history": history, "now": time.time()}


def _queues(_: View) -> Context:
    return {"lanes": queues.lanes(), "workers": queues.live_workers()}


def _dead_letters(_: View) -> Context:
    letters = queues.dead_letters()
    shown = letters.values("id", "workflow__name", "error", "ended_at")[:ROWS]
    return {"letters": list(shown), "count": letters.count()}


def _schedules(_: View) -> Context:
    since = time.time() - DAY
    active, overdue = Schedule.objects.filter(next_at__isnull=False), overdue_schedules()
    lost = Slot.objects.filter(at__gt=since, state__in=[Slot.State.MISSED, Slot.State.FAILED]).order_by("-at")
    unsent = Alert.objects.filter(state=Alert.State.FAILED, created_at__gt=since).order_by("-id")
    return {
        "active": active.count(),
        "overdue_count": overdue.count(),
        "overdue": list(overdue.with_timing().order_by("next_at")[:ROWS]),
        "upcoming": list(active.filter(next_at__gte=time.time()).with_timing().order_by("next_at")[:5]),
        "lost": list(lost.select_related("schedule__task")[:ROWS]),
        "unsent": list(unsent[:ROWS]),
    }


async def _collections(_: View) -> Context:
    # Shielded, since the first call starts the embedded store, which may take longer than the limit.
    return {"collections": await health.within_limit(asyncio.shield(list_collections()))}


def _retention(_: View) -> Context:
    limits = {"days": settings.RETENTION_DAYS, "steps": settings.RETENTION_STEPS, "bytes": settings.RETENTION_BYTES}
    last = Memo.read(retention.NAME)
    return {"limits": limits, "last": last and retention.Outcome.model_validate(last)}


def _from_database(read: Callable[[View], Context]) -> Panel:
    return lambda view: db(read, view)


PANELS: dict[str, Panel] = {
    "summary": _summary,
    "activity": _from_database(_activity),
    "health": _health,
    "breakers": _breakers,
    "queues": _from_database(_queues),
    "dead_letters": _from_database(_dead_letters),
    "schedules": _from_database(_schedules),
    "collections": _collections,
    "retention": _from_database(_retention),
}
