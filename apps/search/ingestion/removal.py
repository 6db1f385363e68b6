"""Deleting what has gone: points first, then the rows that say they are there."""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, OuterRef, Q

from apps.common.db import db
from apps.search import indexes
from apps.search.documents import BATCH, Status, in_batches
from apps.search.ingestion.leases import Lease
from apps.search.models import Chunk, Document, Embedding, Index
from apps.search.store import location, open_store
from apps.search.store.shapes import MissingIndex
from apps.workflows.models import Blob

CHUNKS_AT_ONCE = 5000


async def purge_documents(lease: Lease) -> bool:
    """Purge some removed or failed documents, and say whether there were any."""
    gone = Q(status=Status.REMOVED) | Q(status=Status.FAILED, passages__gt=0)
    chosen = Document.objects.filter(gone, collection_id=lease.collection_id).values_list("id", flat=True)
    if not (ids := await db(lambda: list(chosen[:BATCH]))):
        return False
    for index in (await db(indexes.current, lease.collection_id)).values():
        if index.dimensions:
            try:
                await (await open_store()).delete_documents(index.store_name, ids)
            except MissingIndex:
                await db(indexes.replace_lost, index)
    while await lease.write(_delete_chunks, ids):
        pass
    await lease.write(_delete_documents, ids)
    return True


def _delete_chunks(_: str, document_ids: Sequence[str]) -> int:
    some = Chunk.objects.filter(document_id__in=document_ids).values("id")[:CHUNKS_AT_ONCE]
    return Chunk.objects.filter(id__in=some).delete()[0]


def _delete_documents(_: str, ids: Sequence[str]) -> None:
    removed = Document.objects.filter(id__in=ids, status=Status.REMOVED)
    blob_ids = list(removed.values_list("blob_id", flat=True))
    removed.only("id").delete()
    Document.objects.filter(id__in=ids).update(passages=0)
    release_blobs(blob_ids)


def release_blobs(blob_ids: Iterable[str | None]) -> None:
    """Leave the copies that no document uses any more to retention."""
    unused = Blob.objects.filter(id__in=list(filter(None, blob_ids)))
    unused.exclude(Exists(Document.objects.filter(blob=OuterRef("pk")))).update(kept=False)


async def delete_unused_embeddings(lease: Lease) -> None:
    def unused() -> list[int]:
        in_use = Chunk.objects.filter(collection_id=lease.collection_id).values("digest")
        keys = [index.embedder.key for index in indexes.current(lease.collection_id).values()]
        kept = Embedding.objects.filter(collection_id=lease.collection_id)
        return list(kept.exclude(embedder__in=keys, digest__in=in_use).values_list("id", flat=True))

    for ids in in_batches(await db(unused), CHUNKS_AT_ONCE):
        await lease.write(lambda _, some: Embedding.objects.filter(id__in=some).delete(), ids)


async def drop_retired(collection_id: str | None) -> None:
    """With None, drop the indexes of collections that were deleted."""
    retired = Index.objects.filter(collection_id=collection_id)
    for index in await db(lambda: list(retired.filter(state=Index.State.RETIRED) if collection_id else retired)):
        if index.dimensions or location.is_started():  # it may have been cut off before its first point
            await (await open_store()).drop(index.store_name)
        await db(Index.objects.filter(id=index.id).delete)
