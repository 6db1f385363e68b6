"""Bringing one collection's index into line with its rows. Every step can be cut off and done again."""

from apps.common import recent, signals
from apps.common.db import db
from apps.common.errors import UserError, XgenError
from apps.search import indexes
from apps.search.indexes import BUILDING, RETIRED, SERVING
from apps.search.ingestion import indexing, reading, removal
from apps.search.ingestion.leases import PROGRESS, Lease
from apps.search.models import Chunk, Index
from apps.search.store import open_store
from apps.search.store.shapes import MissingIndex

LENGTH_DRIFT = 1.25  # how far the average passage may move before BM25's weights are worked out again


async def tend(lease: Lease) -> None:
    built = stalled = False
    while True:
        while await removal.purge_documents(lease):
            pass
        found = await db(indexes.current, lease.collection_id)
        serving, building = found.get(SERVING), found.get(BUILDING)
        # New documents go before a rebuild, and are read only once those before them are in.
        try:
            worked = serving and not stalled and await _fill(lease, serving, last_chance=not building)
        except XgenError:
            if not building:
                raise
            worked = stalled = True  # the model that is being replaced is down, which must not hold up its successor
        if worked or await reading.read_queued(lease):
            pass
        elif building:
            if not await _fill(lease, building):
                await lease.write(_promote, building)
                built, stalled = True, False
        elif serving and not built and await _has_drifted(serving):
            await lease.write(_rebuild_unless_asked)
        else:
            break
        signals.send(PROGRESS, lease.collection_id)
    await removal.drop_retired(lease.collection_id)
    await removal.delete_unused_embeddings(lease)


async def _fill(lease: Lease, index: Index, *, last_chance: bool = False) -> bool:
    """Write the next batch of points, and say whether there was anything to do."""
    batch = await db(indexing.next_batch, index)
    if not batch.chunks:
        # Documents that a rebuild took in, and tables with no rows.
        return index.state == SERVING and await lease.write(indexing.publish, index.through)
    try:
        await indexing.write_batch(lease, index, batch)
    except MissingIndex:
        await db(indexes.replace_lost, index)
    except UserError as error:
        if not last_chance or not await lease.write(indexing.fail, batch.chunks, error.as_dict()):
            raise
    return True


def _promote(collection_id: str, index: Index) -> None:
    if Index.objects.filter(id=index.id, state=BUILDING).exists():
        Index.objects.filter(collection_id=collection_id, state=SERVING).update(state=RETIRED)
        Index.objects.filter(id=index.id).update(state=SERVING)
        recent.forget()


def _rebuild_unless_asked(collection_id: str) -> None:
    found = indexes.current(collection_id)
    if BUILDING not in found:
        indexes.add(collection_id, found[SERVING].embedder, BUILDING)


async def _has_drifted(index: Index) -> bool:
    """Whether the store disagrees with the database, or the passages' average length with the weights."""
    if not index.dimensions:
        return False
    assert index.collection_id
    try:
        points = await (await open_store()).count(index.store_name)
    except MissingIndex:
        return True
    if points != await db(Chunk.objects.filter(collection_id=index.collection_id).count):
        return True
    ratio = max(await db(indexing.average_length, index.collection_id), 1) / max(index.average_length, 1)
    return points > 0 and not 1 / LENGTH_DRIFT <= ratio <= LENGTH_DRIFT
