"""Counting each ended run exactly once. Ids sort by creation time, so a cursor marks how far the count has got."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Q

from apps.ops.models import Memo, Tally, UntalliedRun
from apps.workflows.models import Run

HOUR, DAY = 3600, 86_400
SETTLE_SECONDS = 45  # an id is made before its commit, so the cursor stays this far behind
BATCH = 2000
PROGRESS = "tallies"
COLUMNS = ("id", "workflow_id", "status", "created_at", "started_at", "ended_at", "tokens", "cost")

Key = tuple[int, int, str]


@dataclass(slots=True)
class Counts:
    succeeded: int = 0
    failed: int = 0
    cancelled: int = 0
    timed: int = 0
    seconds: float = 0
    longest: float = 0
    tokens: int = 0
    cost: Decimal = Decimal(0)

    def add(self, other: "Counts") -> None:
        self.succeeded += other.succeeded
        self.failed += other.failed
        self.cancelled += other.cancelled
        self.timed += other.timed
        self.seconds += other.seconds
        self.longest = max(self.longest, other.longest)
        self.tokens += other.tokens
        self.cost += other.cost

    @property
    def runs(self) -> int:
        return self.succeeded + self.failed + self.cancelled

    @property
    def mean(self) -> float:
        return self.seconds / self.timed if self.timed else 0


FIELDS = list(asdict(Counts()))


def first_id_at(moment: float) -> str:
    """Sorts before the id of everything made at this moment or later."""
    return f"{max(int(moment * 1e6), 0):014x}"


def by_hour(runs: Iterable[tuple[Any, ...]]) -> dict[tuple[int, str], Counts]:
    hours: defaultdict[tuple[int, str], Counts] = defaultdict(Counts)
    for _, workflow, status, created_at, started_at, ended_at, tokens, cost in runs:
        counts = hours[int(created_at // HOUR * HOUR), workflow]
        setattr(counts, status, getattr(counts, status) + 1)
        counts.tokens += tokens
        counts.cost += cost
        if started_at is not None:
            counts.timed += 1
            counts.seconds += ended_at - started_at
            counts.longest = max(counts.longest, ended_at - started_at)
    return hours


def progress() -> dict[str, Any]:
    return Memo.read(PROGRESS) or {"cursor": "", "round": 0}


def _ended_since_passed() -> Any:
    return Run.objects.filter(pk__in=UntalliedRun.objects.values("pk"), status__in=Run.FINAL).values_list(*COLUMNS)


def not_yet_tallied(cursor: str) -> list[tuple[Any, ...]]:
    # The second bound only matters while a long history is being counted for the first time.
    newer = Run.objects.filter(pk__gt=max(cursor, first_id_at(time.time() - 600)), status__in=Run.FINAL)
    return [*newer.values_list(*COLUMNS), *_ended_since_passed()]


def tally_batch(settle: float = SETTLE_SECONDS) -> bool:
    """Count some more runs. True if there may be others."""
    before = progress()
    settled = Run.objects.filter(pk__gt=before["cursor"], pk__lt=first_id_at(time.time() - settle))
    passed = list(settled.order_by("pk").values_list(*COLUMNS)[:BATCH])
    late = list(_ended_since_passed()[:BATCH])
    if not passed and not late:
        return False
    changes: defaultdict[Key, Counts] = defaultdict(Counts)
    for (hour, workflow), counts in by_hour(run for run in passed + late if run[2] in Run.FINAL).items():
        for key in (HOUR, hour, workflow), (DAY, hour // DAY * DAY, workflow), (HOUR, hour, ""), (0, 0, ""):
            changes[key].add(counts)
    with transaction.atomic():
        memo, _ = Memo.objects.select_for_update().get_or_create(name=PROGRESS, defaults={"value": before})
        if memo.value != before:
            return False  # another process counted them first
        _add_to_stored(changes)
        UntalliedRun.objects.filter(pk__in=[run[0] for run in late]).delete()
        UntalliedRun.objects.bulk_create(UntalliedRun(run[0]) for run in passed if run[2] not in Run.FINAL)
        Memo.write(PROGRESS, {"cursor": passed[-1][0] if passed else before["cursor"], "round": before["round"] + 1})
    return BATCH in (len(passed), len(late))


def _add_to_stored(changes: dict[Key, Counts]) -> None:
    spans, starts, workflows = ({key[part] for key in changes} for part in range(3))
    stored = Tally.objects.filter(span__in=spans, start__in=starts, workflow__in=workflows)
    for span, start, workflow, *values in stored.values_list("span", "start", "workflow", *FIELDS):
        if counts := changes.get((span, start, workflow)):
            counts.add(Counts(*values))
    rows = [Tally(pk=key, **asdict(counts)) for key, counts in changes.items()]
    Tally.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["span", "start", "workflow"], update_fields=FIELDS
    )


def forget_old_tallies(days: int) -> None:
    Tally.objects.filter(Q(span=HOUR) | Q(span=DAY), start__lt=time.time() - days * DAY).delete()
    UntalliedRun.objects.exclude(pk__in=Run.objects.filter(pk__in=UntalliedRun.objects.values("pk"))).delete()
