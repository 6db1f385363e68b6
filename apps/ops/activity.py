"""Figures about runs over a period: the stored tallies, and the few runs that they have yet to reach."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeVar
from zoneinfo import ZoneInfo

from django.db.models import Max, Q, Sum

from apps.ops.models import Tally
from apps.ops.tallies import DAY, FIELDS, HOUR, Counts, not_yet_tallied, progress
from apps.workflows.models import Workflow

T = TypeVar("T")
Period = Literal["day", "week", "month"]

# The number of bars, and the hours in each.
BARS: dict[Period, tuple[int, int]] = {"day": (24, 1), "week": (28, 6), "month": (30, 24)}
TOP = 5


@dataclass
class Ranked:
    id: str
    name: str
    counts: Counts


@dataclass
class Activity:
    total: Counts
    bars: dict[int, Counts]  # by the moment each begins
    slowest: list[Ranked]
    most_failing: list[Ranked]


def activity(period: Period, zone: ZoneInfo) -> Activity:
    bar_of = _bar_of_each_hour(period, zone)
    since = min(bar_of)
    (hours, workflows), fresh = _with_fresh(lambda: (_hours(since), _workflows(since)))
    for (hour, workflow), counts in fresh:
        if hour in bar_of:
            hours[hour].add(counts)
            workflows[workflow].add(counts)
    total, bars = Counts(), {start: Counts() for start in sorted(bar_of.values())}
    for hour, start in bar_of.items():
        total.add(hours[hour])
        bars[start].add(hours[hour])
    return Activity(total, bars, _top(workflows, lambda row: row.mean), _top(workflows, lambda row: row.failed))


def all_time() -> Counts:
    stored, fresh = _with_fresh(lambda: Tally.objects.filter(span=0).values_list(*FIELDS).first())
    total = Counts(*stored or ())
    for _, counts in fresh:
        total.add(counts)
    return total


def _with_fresh(read: Callable[[], T]) -> tuple[T, list[tuple[tuple[int, str], Counts]]]:
    """Reads again if the count moved meanwhile, since a run would then be in both parts or in neither."""
    for _ in range(3):
        before = progress()
        result = read(), not_yet_tallied(before["cursor"])
        if progress() == before:
            break
    return result


def _bar_of_each_hour(period: Period, zone: ZoneInfo) -> dict[int, int]:
    """Bars begin on the viewer's clock, so that a day is the viewer's day."""
    bars, hours_in_bar = BARS[period]
    bar_of: dict[int, int] = {}
    pending = []
    hour = int(time.time() // HOUR * HOUR)
    while bars:
        pending.append(hour)
        if datetime.fromtimestamp(hour, zone).hour % hours_in_bar == 0:
            bar_of |= dict.fromkeys(pending, hour)
            pending, bars = [], bars - 1
        hour -= HOUR
    return bar_of


def _hours(since: int) -> defaultdict[int, Counts]:
    rows = Tally.objects.filter(workflow="", start__gte=since).values_list("start", *FIELDS)
    return defaultdict(Counts, {start: Counts(*values) for start, *values in rows})


def _workflows(since: int) -> defaultdict[str, Counts]:
    midnight = -(-since // DAY) * DAY
    covering = Q(span=HOUR, start__gte=since, start__lt=midnight) | Q(span=DAY, start__gte=midnight)
    sums = [Max(field) if field == "longest" else Sum(field) for field in FIELDS]
    rows = Tally.objects.filter(covering).exclude(workflow="").values_list("workflow").annotate(*sums)
    return defaultdict(Counts, {workflow: Counts(*values) for workflow, *values in rows})


def _top(workflows: dict[str, Counts], measure: Callable[[Counts], float]) -> list[Ranked]:
    ranked = sorted((pk for pk in workflows if measure(workflows[pk])), key=lambda pk: -measure(workflows[pk]))[:500]
    names = dict(Workflow.objects.filter(pk__in=ranked, temporary=False).values_list("pk", "name"))
    return [Ranked(pk, names[pk], workflows[pk]) for pk in ranked if pk in names][:TOP]
