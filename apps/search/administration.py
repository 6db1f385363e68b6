"""Collections as the dashboard sees them. The caller checks that the user is an admin, and writes the audit entry."""

from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction

from apps.accounts.models import Share
from apps.common.db import db
from apps.common.errors import NotFound, XgenError
from apps.search import indexes
from apps.search.documents import PENDING, Status, in_batches
from apps.search.ingestion import removal
from apps.search.ingestion.leases import request_work
from apps.search.models import Collection, Index
from apps.search.store import location, open_store
from apps.search.store.shapes import MissingIndex


@dataclass
class CollectionReport:
    """`status` is Qdrant's (green, yellow, grey, red), or empty, missing, rebuilding or unreachable."""

    id: str
    name: str
    owner: str
    model: str
    connection: str
    dimensions: int | None
    documents: int
    pending: int
    failed: int
    chunks: int  # that the serving index should hold, by the database
    rebuilding: bool
    error: str
    store_name: str
    status: str = "empty"
    points: int | None = None
    drift: int | None = None  # points less chunks; 0 when they agree
    size_bytes: int | None = None  # on disk; a Qdrant server does not tell
    distance: str = "Cosine"
    sparse: str = "BM25"


async def list_collections() -> list[CollectionReport]:
    """Asks the store about each collection that has points, which starts the embedded store."""
    reports = await db(lambda: [_report(found) for found in Collection.objects.select_related("owner", "job")])
    for report in reports:
        if report.dimensions and report.status == "empty":
            await _ask_store(report)
    return sorted(reports, key=lambda report: report.name)


def _report(collection: Collection) -> CollectionReport:
    found = indexes.current(collection.id)
    index = found.get(indexes.SERVING) or found[indexes.BUILDING]
    folder = location.folder() / "collections" / index.store_name
    size = None
    with suppress(FileNotFoundError):  # an optimised shard has just taken over
        size = sum(path.stat().st_blocks * 512 for path in folder.rglob("*")) or None
    return CollectionReport(
        id=collection.id,
        name=collection.name,
        owner=collection.owner.username,
        model=index.model,
        connection=index.connection,
        dimensions=index.dimensions,
        documents=collection.documents.filter(status=Status.READY).count(),
        pending=collection.documents.filter(status__in=PENDING).count(),
        failed=collection.documents.filter(status=Status.FAILED).count(),
        chunks=collection.chunks.filter(id__lte=index.through).count(),
        rebuilding=indexes.BUILDING in found,
        error=(collection.job.error or {}).get("message", ""),
        store_name=index.store_name,
        status="empty" if indexes.SERVING in found else "rebuilding",
        size_bytes=size,
    )


async def _ask_store(report: CollectionReport) -> None:
    store = await open_store()
    try:
        report.status, report.points = await store.status(report.store_name), await store.count(report.store_name)
    except MissingIndex:
        report.status, report.points = "missing", 0
    except XgenError as error:
        report.status, report.error = "unreachable", error.message
        return
    report.drift = report.points - report.chunks


def _existing(collection_id: str) -> Collection:
    if found := Collection.objects.filter(id=collection_id).first():
        return found
    raise NotFound("The collection does not exist.", ko="컬렉션이 없습니다.")


async def reindex(collection_id: str) -> None:
    """Start building a new index from the database. The old one serves meanwhile."""
    await db(lambda: indexes.rebuild(_existing(collection_id).id))


async def optimise(collection_id: str) -> None:
    """Start merging segments and building the search graph. The store also does so by itself as a collection grows."""
    serving = (await db(lambda: indexes.current(_existing(collection_id).id))).get(indexes.SERVING)
    if serving and serving.dimensions:
        await (await open_store()).optimise(serving.store_name)


async def delete(collection_id: str) -> None:
    """Delete a collection with its documents. If the store is down, retention drops its vectors later."""
    await db(_delete_rows, collection_id)
    with suppress(XgenError):
        await removal.drop_retired(None)


@transaction.atomic
def _delete_rows(collection_id: str) -> None:
    request_work(collection_id)
    collection = _existing(collection_id)
    blob_ids = list(collection.documents.exclude(blob=None).values_list("blob_id", flat=True))
    Index.objects.filter(collection=collection).update(state=Index.State.RETIRED)
    Share.objects.filter(kind=Collection.share_kind, object_id=collection_id).delete()
    collection.delete()
    for some in in_batches(blob_ids):
        removal.release_blobs(some)
