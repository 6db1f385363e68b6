"""Waiting for documents to be indexed."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from apps.common import signals
from apps.common.db import db
from apps.common.recent import recent
from apps.search.documents import PENDING, Status
from apps.search.ingestion import worker
from apps.search.ingestion.leases import PROGRESS
from apps.search.models import Collection, Document

_waiting: dict[asyncio.Event, str] = {}


@signals.receiver(PROGRESS)
def _on_progress(collection_id: str) -> None:
    for event, wanted in _waiting.items():
        if wanted == collection_id:
            event.set()


async def until_settled(collection_id: str, ids: Sequence[str], progress: Callable[[int, int], None]) -> None:
    """Return once each document is ready, failed or removed. Ids sort by time, so one range covers any number."""
    span = (min(ids, default=""), max(ids, default=""))
    pending = Document.objects.filter(collection_id=collection_id, status__in=PENDING, id__range=span)
    _waiting[changed := asyncio.Event()] = collection_id
    try:
        while left := await db(pending.count):
            progress(max(len(ids) - left, 0), len(ids))
            if not await worker.stand_in(collection_id):
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), 2)
            changed.clear()
    finally:
        del _waiting[changed]
    progress(len(ids), len(ids))


def _first_documents(collection_id: str) -> list[str]:
    held = Document.objects.filter(collection_id=collection_id)
    if held.filter(status=Status.READY).exists():
        return []
    return list(held.filter(status__in=PENDING).values_list("id", flat=True))


async def until_first_filled(collection: Collection, progress: Callable[[int, int], None]) -> None:
    """While a collection's first documents are on their way, "nothing found" would mislead a run."""
    if ids := await recent(_first_documents, collection.id):
        await until_settled(collection.id, ids, progress)
