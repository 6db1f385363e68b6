"""Queued documents become chunks. They are read in another process, so a file that crashes its reader fails alone."""

import asyncio
import hashlib
from collections.abc import Sequence
from typing import Any

from django.db.models.functions import Length

from apps.common import exact_json
from apps.common.db import db
from apps.common.errors import NotFound, UserError
from apps.search import processes, readers
from apps.search.chunking import indexed_text
from apps.search.documents import BATCH, Status, in_batches
from apps.search.ingestion.leases import Lease
from apps.search.models import Chunk, Document
from apps.workflows.runtime.files import StoredFiles

TIME_LIMIT_SECONDS = 600  # for one document
BATCH_DOCUMENTS = 2000
BATCH_BYTES = 2**23
CHUNKS_AT_ONCE = 2000  # in one transaction, which embedded holds up the writes of runs

Outcome = dict[str, Any]


async def read_queued(lease: Lease) -> bool:
    """Read the next few documents, and say whether there were any."""
    documents = await db(_queued, lease.collection_id)
    if not documents:
        return False
    sources = [await _source(document) for document in documents]
    outcomes = iter(await _read([source for source in sources if "error" not in source]))
    ready: list[tuple[Document, Outcome]] = []
    size = 0
    for document, source in zip(documents, sources, strict=True):
        if (outcome := source if "error" in source else next(outcomes, None)) is None:
            break
        passages = outcome.get("passages", [])
        if len(passages) > CHUNKS_AT_ONCE:
            await lease.write(_store, ready)
            await _store_large(lease, document, outcome)
            ready, size = [], 0
            continue
        ready.append((document, outcome))
        if (size := size + len(passages) + 4) >= CHUNKS_AT_ONCE:
            await lease.write(_store, ready)
            ready, size = [], 0
    await lease.write(_store, ready)
    return True


def _queued(collection_id: str) -> list[Document]:
    queued = Document.objects.filter(collection_id=collection_id, status=Status.QUEUED).order_by("id")
    chosen, size = [], 0
    for document_id, file_size, text_size in queued.values_list("id", "blob__size", Length("source"))[:BATCH_DOCUMENTS]:
        chosen.append(document_id)
        if (size := size + (file_size or text_size or 0)) > BATCH_BYTES:
            break
    return list(queued.filter(id__in=chosen).select_related("blob"))


async def _source(document: Document) -> dict[str, Any]:
    if document.source is not None:
        return document.source
    try:
        if (blob := document.blob) is None:
            raise NotFound("The file is gone. Upload it again.", ko="파일이 없습니다. 다시 올리세요.")
        return {"path": str(await StoredFiles(blob.owner_id).path(blob.id)), "file_name": blob.name}
    except UserError as error:
        return {"error": error.as_dict()}


async def _read(sources: Sequence[dict[str, Any]]) -> list[Outcome]:
    """The outcomes up to the first source that ends the process or outlasts the time limit. The rest stay queued."""
    outcomes: list[Outcome] = []
    if not sources:
        return outcomes
    async with processes.running("apps.search.readers") as process:
        assert process.stdin and process.stdout
        process.stdin.write(exact_json.dump_bytes(sources))
        process.stdin.close()
        for _ in sources:
            try:
                line = await asyncio.wait_for(process.stdout.readline(), TIME_LIMIT_SECONDS)
            except TimeoutError:
                return [*outcomes, {"error": readers.too_large().as_dict()}]
            if not line.endswith(b"\n"):
                return [*outcomes, {"error": readers.corrupt().as_dict()}]
            outcomes.append(exact_json.loads(line))
    return outcomes


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def _chunk(document: Document, passage: dict[str, Any]) -> Chunk:
    digest = digest_of(indexed_text(passage["heading"], passage["text"]))
    return Chunk(collection_id=document.collection_id, document_id=document.id, digest=digest, **passage)


def _still_queued(documents: Sequence[Document]) -> set[str]:
    queued = Document.objects.filter(id__in=[document.id for document in documents], status=Status.QUEUED)
    return set(queued.values_list("id", flat=True))


def _store(_: str, read: Sequence[tuple[Document, Outcome]]) -> None:
    queued = _still_queued([document for document, _outcome in read])
    Chunk.objects.filter(document_id__in=queued).delete()  # what a cut-off attempt left
    read = [(document, outcome) for document, outcome in read if document.id in queued]
    chunks = [[_chunk(document, passage) for passage in outcome.get("passages", [])] for document, outcome in read]
    Chunk.objects.bulk_create([chunk for own in chunks for chunk in own], batch_size=BATCH)
    for (document, outcome), own in zip(read, chunks, strict=True):
        _mark_read(_, document, outcome, own[-1].id if own else 0)


async def _store_large(lease: Lease, document: Document, outcome: Outcome) -> None:
    def add(_: str, passages: Sequence[dict[str, Any]]) -> int:
        return Chunk.objects.bulk_create([_chunk(document, passage) for passage in passages], batch_size=BATCH)[-1].id

    await lease.write(lambda _: Chunk.objects.filter(document=document).delete())
    last = [await lease.write(add, passages) for passages in in_batches(outcome["passages"], CHUNKS_AT_ONCE)][-1]
    await lease.write(_mark_read, document, outcome, last)


def _mark_read(_: str, document: Document, outcome: Outcome, last_chunk: int) -> None:
    Document.objects.filter(id=document.id, status=Status.QUEUED).update(
        status=Status.FAILED if "error" in outcome else Status.INDEXING,
        error=outcome.get("error"),
        scanned_pages=outcome.get("scanned_pages", []),
        passages=len(outcome.get("passages", [])),
        last_chunk=last_chunk,
    )
