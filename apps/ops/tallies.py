"""Counting each ended run exactly once. Ids sort by creation time, so a cursor marks how far the count has got."""

import time
from collections import defaultdict
from dataclasses import asdict, dataclass
from decimal import Decimal
from operator import attrgetter
from typing import Any

from django.db import connection, transaction
from django.db.models import Count, F, Max, Q, QuerySet, Sum
from django.db.models.functions import Floor

from apps.ops.models import Memo, Tally, UntalliedRun
from apps.workflows.models import Run

HOUR, DAY = 3600, 86_400
SETTLE_SECONDS = 45  # an id is made before its commit, so the cursor stays this far behind
BATCH = 20_000
PROGRESS = "tallies"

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


def _by_hour(runs: QuerySet[Run]) -> dict[tuple[int, str], Counts]:
    """The counts of those that have ended, by hour and workflow."""
    took = F("ended_at") - F("started_at")
    rows = (
        runs.filter(status__in=Run.FINAL)
        .annotate(hour=Floor(F("created_at") / HOUR))
        .values_list("hour", "workflow")
        .annotate(
            **{f"all_{status}": Count("pk", filter=Q(status=status)) for status in FIELDS[:3]},
            timed=Count("started_at"),
            seconds=Sum(took, default=0),
            longest=Max(took, default=0),
            all_tokens=Sum("tokens"),
            all_cost=Sum("cost"),
        )
    )
    return {(int(hour) * HOUR, workflow): Counts(*values) for hour, workflow, *values in rows}


def progress() -> dict[str, Any]:
    return Memo.read(PROGRESS) or {"cursor": "", "round": 0}


def _passed_unfinished() -> QuerySet[Run]:
    return Run.objects.filter(pk__in=UntalliedRun.objects.values("pk"))


def not_yet_tallied(cursor: str) -> list[tuple[tuple[int, str], Counts]]:
    # The second bound only matters while a long history is being counted for the first time.
    newer = Run.objects.filter(pk__gt=max(cursor, first_id_at(time.time() - 600)))
    return [*_by_hour(newer).items(), *_by_hour(_passed_unfinished()).items()]


def tally_batch(settle: float = SETTLE_SECONDS) -> bool:
    """Count some more runs. True if there may be others."""
    before = progress()
    settled = Run.objects.filter(pk__gt=before["cursor"], pk__lt=first_id_at(time.time() - settle))
    ids = settled.order_by("pk").values_list("pk", flat=True)
    full = next(iter(ids[BATCH - 1 : BATCH]), None)
    cursor = full or ids.last() or before["cursor"]
    passed = Run.objects.filter(pk__gt=before["cursor"], pk__lte=cursor)
    late = list(_passed_unfinished().filter(status__in=Run.FINAL).values_list("pk", flat=True)[:BATCH])
    if cursor == before["cursor"] and not late:
        return False
    # Listed first and then left out, so that one that ends meanwhile is counted later and only then.
    unfinished = list(passed.exclude(status__in=Run.FINAL).values_list("pk", flat=True))
    changes: defaultdict[Key, Counts] = defaultdict(Counts)
    for runs in passed.exclude(pk__in=unfinished), Run.objects.filter(pk__in=late):
        for (hour, workflow), counts in _by_hour(runs).items():
            for key in (HOUR, hour, workflow), (DAY, hour // DAY * DAY, workflow), (HOUR, hour, ""), (0, 0, ""):
                changes[key].add(counts)
    with transaction.atomic():
        memo, _ = Memo.objects.select_for_update().get_or_create(name=PROGRESS, defaults={"value": before})
        if memo.value != before:
            return False  # another process counted them first
        _add_to_stored(changes)
        UntalliedRun.objects.filter(pk__in=late).delete()
        UntalliedRun.objects.bulk_create(map(UntalliedRun, unfinished))
        Memo.write(PROGRESS, {"cursor": cursor, "round": before["round"] + 1})
    return bool(full) or len(late) == BATCH


def _add_to_stored(changes: dict[Key, Counts]) -> None:
    """In SQL, since the ORM's upsert can only replace a value, not add to it."""
    merged = {field: f"kept.{field} + excluded.{field}" for field in FIELDS}
    merged["longest"] = "case when kept.longest > excluded.longest then kept.longest else excluded.longest end"
    statement = (
        f"insert into {Tally._meta.db_table} as kept (span, start, workflow, {', '.join(FIELDS)}) "
        f"values ({', '.join(['%s'] * (3 + len(FIELDS)))}) on conflict (span, start, workflow) "
        f"do update set {', '.join(f'{field} = {value}' for field, value in merged.items())}"
    )
    values = attrgetter(*FIELDS)
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(*key, *values(counts)) for key, counts in changes.items()])


def forget_old_tallies(days: int) -> None:
    Tally.objects.filter(Q(span=HOUR) | Q(span=DAY), start__lt=time.time() - days * DAY).delete()
    UntalliedRun.objects.exclude(pk__in=Run.objects.filter(pk__in=UntalliedRun.objects.values("pk"))).delete()
