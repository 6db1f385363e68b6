"""Removing old history, by age and then by size. Only runs that have ended are ever removed."""

import asyncio
import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from pydantic import BaseModel, Field

from apps.common import hooks
from apps.common.db import db
from apps.ops.models import Memo
from apps.ops.queues import unfinished_runs
from apps.ops.tallies import DAY, HOUR, first_id_at
from apps.workflows.models import Blob, BlobUse, Run, Step, Workflow
from apps.workflows.runtime.removal import delete_runs, delete_unused_blobs

logger = logging.getLogger(__name__)

NAME = "retention"
BATCH = 500
YOUNGEST = HOUR  # a run is not removed for size while its caller may still be fetching the result


class Outcome(BaseModel):
    at: float
    expired: int = Field(description="Runs removed for their age.")
    evicted: int = Field(description="Runs removed to keep within a size limit.")
    steps: int = Field(description="Steps that remain.")
    bytes: int = Field(description="The size of the files and tables that the remaining runs hold.")


def own_days(workflows: QuerySet[Workflow]) -> dict[str, int]:
    """The workflows that set their own period. A draft's counts at once, unless it would shorten the published one."""
    setting = workflows.filter(Q(published__document__contains="retention_days") | Q(draft__contains="retention_days"))
    chosen = {}
    for pk, draft, published in setting.values_list("pk", "draft", "published__document"):
        wanted, days = (document.get("settings", {}).get("retention_days") for document in (draft, published or draft))
        chosen[pk] = wanted if wanted and wanted >= (days or settings.RETENTION_DAYS) else days
    return {pk: days for pk, days in chosen.items() if days}


async def apply_retention() -> Outcome:
    own = await db(own_days, Workflow.objects.all())
    runs = Run.objects.exclude(pk__in=await db(_still_reused))
    ordinary = runs.exclude(workflow__in=list(own))

    expired = await _remove(_ended(ordinary, settings.RETENTION_DAYS * DAY))
    for workflow, days in own.items():
        expired += await _remove(_ended(runs.filter(workflow=workflow), days * DAY))
    await db(delete_unused_blobs)

    # A period that a workflow chose is a promise, so its runs count towards the limits but are never evicted.
    evictable = _ended(ordinary, YOUNGEST)
    evicted = await _remove(evictable, await db(Step.objects.count) - settings.RETENTION_STEPS, _steps_of)
    holding_files = evictable.filter(Exists(BlobUse.objects.filter(run=OuterRef("pk"), blob__kept=False)))
    evicted += await _remove(
        holding_files, await db(history_bytes) - settings.RETENTION_BYTES, _bytes_only_of, batch=20
    )
    if evicted:
        await db(delete_unused_blobs)

    for cleanup in hooks.cleanups:
        try:
            await cleanup()
        except Exception:
            logger.exception("The clean-up %s failed", cleanup.__name__)
    steps, size = await db(Step.objects.count), await db(history_bytes)
    outcome = Outcome(at=time.time(), expired=expired, evicted=evicted, steps=steps, bytes=size)
    await db(Memo.write, NAME, outcome)
    return outcome


def _still_reused() -> set[str]:
    """A resumed run reads the steps of its earlier runs until it ends, and without them would repeat their effects."""
    resumed = unfinished_runs().filter(options__contains="reuse").values_list("options", flat=True)
    return {run_id for options in resumed for run_id in options.get("reuse", [])}


def _ended(runs: QuerySet[Run], seconds_ago: float) -> QuerySet[Run]:
    cutoff = time.time() - seconds_ago
    return runs.filter(pk__lt=first_id_at(cutoff), ended_at__lt=cutoff, status__in=Run.FINAL)


async def _remove(
    runs: QuerySet[Run], excess: float = float("inf"), weigh: Callable[[list[str]], int] = len, batch: int = BATCH
) -> int:
    """Remove runs, oldest first, until their weight makes up the excess. Returns how many."""
    removed, cursor = 0, ""
    while excess > 0:
        # Starting small keeps a small excess from costing a whole batch.
        size = min(batch, removed + 1)
        ids = await db(list, runs.filter(pk__gt=cursor).order_by("pk").values_list("pk", flat=True)[:size])
        if not ids:
            break
        began = time.monotonic()
        excess -= await db(weigh, ids)
        await db(delete_runs, ids)
        removed, cursor = removed + len(ids), ids[-1]
        await asyncio.sleep((time.monotonic() - began) / 2)  # SQLite has one writer, and live runs need it too
    return removed


def history_bytes() -> int:
    return _size(Blob.objects.filter(Exists(BlobUse.objects.filter(blob=OuterRef("pk")))))


def _steps_of(ids: list[str]) -> int:
    return Step.objects.filter(run__in=ids).count()


def _bytes_only_of(ids: list[str]) -> int:
    others = BlobUse.objects.filter(blob=OuterRef("pk")).exclude(run__in=ids)
    return _size(Blob.objects.filter(~Exists(others), pk__in=BlobUse.objects.filter(run__in=ids).values("blob")))


def _size(blobs: QuerySet[Blob]) -> int:
    return blobs.filter(kept=False).aggregate(size=Sum("size"))["size"] or 0
