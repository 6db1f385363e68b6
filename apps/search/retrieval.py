"""Searching a collection: `await search(user_id, "handbook", "refunds", limit=5)`."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from apps.accounts import access
from apps.common.db import db
from apps.common.errors import NotFound, TransientError, UserError
from apps.common.recent import recent
from apps.search import analyser, filters, indexes
from apps.search.chunking import clean
from apps.search.models import Chunk, Collection, Document, Index
from apps.search.relevance import BUILT_IN_SIMILARITY, has_the_words, terms_of, threshold_of
from apps.search.schemas import HEADING_SEPARATOR, MAX_QUERY_CHARS, Passage, SearchOptions
from apps.search.store import open_store
from apps.search.store.shapes import Hits, MissingIndex, Query

DEPTH = 50  # candidates from each leg
SPARE = 10  # hits looked up beyond the limit, for those whose document has just gone
MAX_HIDDEN = 500
_FIELDS = ("id", "document_id", "page", "row", "heading", "text", "metadata", "document__name", "document__metadata")


@dataclass(frozen=True)
class _Target:
    index: Index | None
    hidden: Sequence[str]  # documents whose points may be in the index, though they are not ready or are gone


def collection_named(user_id: int, name: str, action: access.Action = "use") -> Collection:
    try:
        return access.fetch(access.user_by_id(user_id), action, Collection, name=clean(name))
    except NotFound:
        raise NotFound(
            f"There is no collection “{name[:100]}” that you may use. Add it under Collections, or have it shared.",
            ko=f"사용할 수 있는 “{name[:100]}” 컬렉션이 없습니다. 컬렉션 페이지에서 추가하거나 공유를 요청하세요.",
            code="search.unknown_collection",
            field="collection",
        ) from None


async def search(user_id: int, collection: str, query: str, **options: Any) -> list[Passage]:
    """The best passages of the collection of that name, if the user may use it. `options` are `SearchOptions`.

    Nothing found is an empty list. A wrong name or filter is a `UserError`; a store that is down, a `TransientError`.
    """
    found = await recent(collection_named, user_id, collection)
    return await search_in(found.id, query, SearchOptions(**options))


async def search_in(collection_id: str, query: str, options: SearchOptions) -> list[Passage]:
    """Like `search`, for a caller that has checked access."""
    if len(query) > MAX_QUERY_CHARS:
        raise UserError(
            f"A query holds at most {MAX_QUERY_CHARS:,} characters. Shorten it.",
            ko=f"검색어는 {MAX_QUERY_CHARS:,}자까지 쓸 수 있습니다. 줄여 주세요.",
            field="query",
        )
    target = await recent(_target, collection_id)
    try:
        return await _search(target, clean(query), options)
    except MissingIndex:
        # Either a newer index has just taken over, or the store has lost this one.
        assert target.index
        await db(indexes.replace_lost, target.index)
        return await _search(await db(_target, collection_id), clean(query), options)


async def relevant_from(collection_id: str) -> Decimal:
    """The similarity from which a passage of the collection counts as relevant."""
    index = (await recent(_target, collection_id)).index
    return await threshold_of(index) if index else BUILT_IN_SIMILARITY


def _target(collection_id: str) -> _Target:
    unready = (Document.Status.INDEXING, Document.Status.REMOVED, Document.Status.FAILED)
    hidden = Document.objects.filter(collection_id=collection_id, status__in=unready, passages__gt=0)
    index = Index.objects.filter(collection_id=collection_id, state=Index.State.SERVING).first()
    return _Target(index, list(hidden.order_by("-passages").values_list("id", flat=True)[:MAX_HIDDEN]))


async def _search(target: _Target, query: str, options: SearchOptions) -> list[Passage]:
    chosen = filters.conditions(options.filter, options.documents, target.hidden)
    if (index := target.index) is None:
        raise TransientError(
            "The collection's index was lost, and is being rebuilt from its documents. Try again shortly.",
            ko="컬렉션의 색인이 사라져 문서로 다시 만드는 중입니다. 잠시 후 다시 시도하세요.",
            code="search.rebuilding",
        )
    if index.dimensions is None or not any(map(str.isalnum, query)):
        return []
    wanted = [query] if options.mode != "keyword" else []
    vectors, store = await asyncio.gather(index.embedder.embed(wanted, urgent=True), open_store())
    if vectors:
        indexes.require_dimensions(index, vectors[0])
    depth = max(DEPTH, options.limit)
    hits = await store.search(
        index.store_name,
        Query(
            dense=vectors[0] if vectors else [],
            keyword=analyser.query_weights(query) if options.mode != "dense" else {},
            limit=2 * depth,
            depth=depth,
            filter=chosen,
            rrf_k=options.rrf_k if options.fusion == "rrf" else None,
        ),
    )
    # DBSF judges a hit against the leg's others, so it rates the only passage with a rare name or code as average.
    rare = list(hits.keyword) if hits.dense and options.fusion == "dbsf" and len(hits.keyword) < DEPTH else []
    ids = list(dict.fromkeys([*list(hits.best)[: options.limit + SPARE], *rare]))
    passages = await db(_passages, hits, ids) if ids else []
    for passage in passages:
        if passage.id in rare and has_the_words(query, passage):
            passage.score += 1
    if options.mode == "hybrid":
        _open_named_sections(query, passages)
    return sorted(passages, key=lambda passage: (-passage.score, passage.id))[: options.limit]


def _open_named_sections(query: str, passages: Sequence[Passage]) -> None:
    """A heading matches all of its section alike. If it holds the whole query, the section is read from its start."""
    wanted = terms_of(query)
    sections: dict[tuple[str, str], list[Passage]] = defaultdict(list)
    for passage in passages:
        sections[passage.document_id, passage.heading].append(passage)
    for (_, heading), parts in sections.items():
        if len(parts) > 1 and wanted and wanted.issubset(analyser.terms(heading.rpartition(HEADING_SEPARATOR)[2])):
            scores = sorted((part.score for part in parts), reverse=True)
            for part, score in zip(sorted(parts, key=lambda part: part.id), scores, strict=True):
                part.score = score


def _passages(hits: Hits, ids: Sequence[int]) -> list[Passage]:
    """The database has the last word: a point whose document is not ready is never shown."""
    ready = Chunk.objects.filter(id__in=ids, document__status=Document.Status.READY)
    rows: dict[int, Any] = {row["id"]: row for row in ready.values(*_FIELDS)}
    dense, keyword = ({point: rank for rank, point in enumerate(leg, 1)} for leg in (hits.dense, hits.keyword))
    return [
        Passage(
            id=point,
            document=row["document__name"],
            document_id=row["document_id"],
            page=row["page"],
            row=row["row"],
            heading=heading_path(row["heading"]),
            citation=_citation(row),
            text=row["text"],
            metadata=row["document__metadata"] | (row["metadata"] or {}),
            score=_rounded(hits.best.get(point, 0)),
            dense_rank=dense.get(point),
            dense_score=_rounded(hits.dense[point]) if point in dense else None,
            keyword_rank=keyword.get(point),
            keyword_score=_rounded(hits.keyword[point]) if point in keyword else None,
        )
        for point in ids
        if (row := rows.get(point))
    ]


def heading_path(heading: str) -> str:
    return heading.replace("\n", HEADING_SEPARATOR)


def _citation(row: dict[str, Any]) -> str:
    place = f"p. {row['page']}" if row["page"] else f"#{row['row']}" if row["row"] else ""
    return ", ".join(filter(None, (row["document__name"], place, row["heading"].rpartition("\n")[2])))


def _rounded(score: float) -> Decimal:
    return Decimal(f"{score:.6f}")
