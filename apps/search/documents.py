"""Adding and removing documents. These only change rows; `ingestion` then brings the index into line."""

import asyncio
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import IO, Any

from django.db import transaction
from django.db.models import QuerySet

from apps.common import recent
from apps.common.db import db
from apps.common.errors import UserError
from apps.search.chunking import clean
from apps.search.filters import check_metadata
from apps.search.ingestion.leases import request_work
from apps.search.models import Document
from apps.search.readers import too_large
from apps.workflows.models import Blob
from apps.workflows.sdk import Files

Status = Document.Status
PENDING = (Status.QUEUED, Status.INDEXING)
BATCH = 500
MAX_FILE_BYTES = 2**29


@dataclass(frozen=True)
class NewDocument:
    """A file from `from_file`, or a `source` as `readers.__main__` takes it."""

    name: str
    blob_id: str | None = None
    source: dict[str, Any] | None = None
    metadata: dict[str, Any] = field(default_factory=dict)


async def from_file(files: Files, file_id: str, name: str, metadata: dict[str, Any]) -> NewDocument:
    """The document gets a copy of its own, which lasts exactly as long as it does."""
    file = await files.describe(file_id)
    with (await files.path(file_id)).open("rb") as content:
        copied = await from_bytes(files, content, file.name, file.size)
    return replace(copied, name=name or copied.name, metadata=metadata)


async def from_bytes(files: Files, content: IO[bytes], file_name: str, size: int) -> NewDocument:
    if size > MAX_FILE_BYTES:
        raise too_large()
    with files.scratch() as folder:
        with (folder / "copy").open("wb") as copy:
            await asyncio.to_thread(shutil.copyfileobj, content, copy)
        saved = await files.save(folder / "copy", file_name)
    await db(Blob.objects.filter(id=saved.id).update, kept=False)  # until `add` has accepted it
    return NewDocument(saved.name, blob_id=saved.id)


def in_batches(items: Sequence[Any], size: int = BATCH) -> Iterable[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def visible(collection_id: str) -> QuerySet[Document]:
    return Document.objects.filter(collection_id=collection_id).exclude(status=Status.REMOVED).defer("source")


def add(collection_id: str, given: Sequence[NewDocument]) -> list[str]:
    """Queue documents, and return their ids. Each replaces the one of its name, which serves until it is ready."""
    rows: dict[str, Document] = {}
    for new in given:
        for row in [{"metadata": new.metadata}, *(new.source or {}).get("rows", [])]:
            check_metadata(row["metadata"])
        name = " ".join(clean(new.name).split())
        if not 0 < len(name) <= 255 or name in rows:
            raise UserError(
                f"Each document needs a name of its own, of 1 to 255 characters. “{name[:100]}” is not one.",
                ko=f"문서마다 1~255자의 서로 다른 이름이 필요합니다. “{name[:100]}”은(는) 쓸 수 없습니다.",
                field="name",
            )
        rows[name] = Document(
            collection_id=collection_id, name=name, blob_id=new.blob_id, source=new.source, metadata=new.metadata
        )
    for some in in_batches(list(rows.values())):  # short commits, since embedded they hold up those of runs
        with transaction.atomic():
            request_work(collection_id)
            retire(visible(collection_id).filter(name__in=[row.name for row in some]).exclude(status=Status.READY))
            Document.objects.bulk_create(some)
            Blob.objects.filter(id__in=[row.blob_id for row in some if row.blob_id]).update(kept=True)
            recent.forget()
    return [row.id for row in rows.values()]


def retire(chosen: QuerySet[Document]) -> int:
    if count := chosen.update(status=Status.REMOVED):
        recent.forget()
    return count


@transaction.atomic
def remove(collection_id: str, document: Document) -> None:
    request_work(collection_id)
    retire(visible(collection_id).filter(id=document.id))


@transaction.atomic
def retry(collection_id: str, document: Document) -> None:
    request_work(collection_id)
    failed = visible(collection_id).filter(id=document.id, status=Status.FAILED)
    # As a new version, since points of the failed one may be waiting to be deleted.
    if old := failed.defer(None).first():
        add(collection_id, [NewDocument(old.name, old.blob_id, old.source, old.metadata)])
