"""Chunks become points, in the order of their ids. An index's `through` is the checkpoint."""

import asyncio
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Avg

from apps.common import recent
from apps.common.db import db
from apps.search import analyser, filters, indexes
from apps.search.chunking import indexed_text
from apps.search.documents import Status, in_batches, retire, visible
from apps.search.ingestion.leases import Lease
from apps.search.models import Chunk, Document, Embedding, Index
from apps.search.store import open_store
from apps.search.store.shapes import Point

BATCH_CHUNKS = 256
BATCH_NEW_BYTES = 48_000  # about a second of the built-in model
REMOTE_BATCH = 32  # the most that common in-house servers take in one request
_FIELDS = ("id", "digest", "heading", "text", "metadata", "document_id", "document__name", "document__metadata")


@dataclass
class Batch:
    chunks: list[Any]
    vectors: dict[str, bytes]  # by digest
    missing: dict[str, str]  # texts by digest


def average_length(collection_id: str) -> float:
    return Chunk.objects.filter(collection_id=collection_id).aggregate(mean=Avg("length"))["mean"] or 0


def next_batch(index: Index) -> Batch:
    waiting = Chunk.objects.filter(collection_id=index.collection_id, id__gt=index.through).order_by("id")
    rows = list(waiting.filter(document__status__in=(Status.INDEXING, Status.READY)).values(*_FIELDS)[:BATCH_CHUNKS])
    known = Embedding.objects.filter(
        collection_id=index.collection_id, embedder=index.embedder.key, digest__in=[row["digest"] for row in rows]
    )
    batch = Batch([], {digest: bytes(vector) for digest, vector in known.values_list("digest", "vector")}, {})
    size = 0
    for row in rows:
        batch.chunks.append(chunk := {**row, "text": indexed_text(row["heading"], row["text"])})
        if chunk["digest"] not in batch.vectors:
            batch.missing[row["digest"]] = chunk["text"]
            if (size := size + len(chunk["text"].encode())) >= BATCH_NEW_BYTES:
                break
    return batch


async def write_batch(lease: Lease, index: Index, batch: Batch) -> None:
    for digests in in_batches(list(batch.missing), REMOTE_BATCH if index.connection else BATCH_CHUNKS):
        vectors = await index.embedder.embed([batch.missing[digest] for digest in digests])
        indexes.require_dimensions(index, vectors[0])
        made = {digest: struct.pack(f"<{len(v)}e", *v) for digest, v in zip(digests, vectors, strict=True)}
        await lease.write(_keep, index, made)
        batch.vectors |= made
    store = await open_store()
    if not index.average_length:
        index.average_length = await db(average_length, lease.collection_id)
    points = await asyncio.to_thread(_points, batch, index.average_length)
    if index.dimensions is None:
        await store.create(index.store_name, len(points[0].dense))
    await store.upsert(index.store_name, points)
    await lease.write(_advance, index, points[-1])


def _keep(collection_id: str, index: Index, vectors: dict[str, bytes]) -> None:
    rows = [
        Embedding(collection_id=collection_id, embedder=index.embedder.key, digest=digest, vector=vector)
        for digest, vector in vectors.items()
    ]
    Embedding.objects.bulk_create(rows, ignore_conflicts=True)


def _points(batch: Batch, average: float) -> list[Point]:
    return [
        Point(
            chunk["id"],
            list(struct.unpack(f"<{len(vector) // 2}e", vector)),
            analyser.passage_weights(chunk["text"], average),
            filters.payload(
                chunk["document_id"], chunk["document__name"], chunk["document__metadata"] | (chunk["metadata"] or {})
            ),
        )
        for chunk in batch.chunks
        for vector in [batch.vectors[chunk["digest"]]]
    ]


def _advance(collection_id: str, index: Index, last: Point) -> None:
    Index.objects.filter(id=index.id).update(
        through=last.id, dimensions=len(last.dense), average_length=index.average_length
    )
    if index.dimensions is None:
        recent.forget()
    if index.state == Index.State.SERVING:
        publish(collection_id, last.id)


def publish(collection_id: str, through: int) -> bool:
    """Documents whose points are all in become ready, and in the same commit those that they replace go."""
    finished = visible(collection_id).filter(status=Status.INDEXING, last_chunk__lte=through)
    for rows in in_batches(published := list(finished.values_list("id", "name"))):
        ids, names = zip(*rows, strict=True)
        retire(visible(collection_id).filter(status=Status.READY, name__in=names))
        Document.objects.filter(id__in=ids).update(status=Status.READY, source=None)
        recent.forget()
    return bool(published)


def fail(collection_id: str, chunks: Sequence[Any], error: dict[str, Any]) -> int:
    touched = visible(collection_id).filter(id__in={chunk["document_id"] for chunk in chunks}, status=Status.INDEXING)
    return touched.update(status=Status.FAILED, error=error)
