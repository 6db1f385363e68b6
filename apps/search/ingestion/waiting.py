"""Waiting for documents to be indexed."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from apps.common import signals
from apps.common.db import db
from apps.search.documents import PENDING, in_batches
from apps.search.ingestion.leases import PROGRESS
from apps.search.models import Document

_waiting: dict[asyncio.Event, str] = {}


@signals.receiver(PROGRESS)
def _on_progress(collection_id: str) -> None:
    for event, wanted in _waiting.items():
        if wanted == collection_id:
            event.set()


def _pending(ids: Sequence[str]) -> list[str]:
    unfinished = Document.objects.filter(status__in=PENDING).values_list("id", flat=True)
    return [found for some in in_batches(ids) for found in unfinished.filter(id__in=some)]


async def until_settled(collection_id: str, ids: Sequence[str], progress: Callable[[int, int], None]) -> None:
    """Return once each document is ready, failed or removed."""
    _waiting[changed := asyncio.Event()] = collection_id
    try:
        left = ids
        while left := await db(_pending, left):
            progress(len(ids) - len(left), len(ids))
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), 2)
            changed.clear()
    finally:
        del _waiting[changed]
    progress(len(ids), len(ids))
