"""Everything that XGEN asks of Qdrant. `edge.routes` answers these calls and no others."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from qdrant_client import AsyncQdrantClient
from qdrant_client import models as qdrant

from apps.common.errors import TransientError
from apps.search.store import client
from apps.search.store.shapes import Hits, Point, Query

DENSE, KEYWORD = "dense", "keyword"
GRAPH_BREADTH = 256  # candidates kept while walking the graph of a large collection
REQUEST_VALUES = 1_000_000  # of at most 28 bytes each, and a server takes 32 MB in one request
NO_TERMS = {2**32 - 1: 1.0}  # stores disagree on whether an empty vector counts towards rarity
# Left alone, Qdrant counts deleted points when it works out how rare a term is.
LIVE_POINTS = qdrant.SearchParams(idf=qdrant.IdfCorpusParams(corpus=qdrant.Filter()))

Call = Callable[[Callable[[AsyncQdrantClient], Awaitable[Any]]], Awaitable[Any]]


@dataclass(frozen=True)
class Store:
    call: Call = client.call

    async def names(self) -> list[str]:
        return [found.name for found in (await self.call(lambda q: q.get_collections())).collections]

    async def create(self, name: str, dimensions: int) -> None:
        """Make an empty collection, in place of any that a cut-off attempt left."""

        async def create(q: AsyncQdrantClient) -> None:
            await q.delete_collection(name)
            await q.create_collection(
                name,
                vectors_config={DENSE: qdrant.VectorParams(size=dimensions, distance=qdrant.Distance.COSINE)},
                sparse_vectors_config={KEYWORD: qdrant.SparseVectorParams(modifier=qdrant.Modifier.IDF)},
                # Ranges are on fields with no index, which a server in strict mode would refuse.
                strict_mode_config=qdrant.StrictModeConfig(unindexed_filtering_retrieve=True),
            )
            for field in ("document", "tags"):
                await q.create_payload_index(name, field, qdrant.PayloadSchemaType.KEYWORD)

        await self.call(create)

    async def drop(self, name: str) -> None:
        await self.call(lambda q: q.delete_collection(name))

    async def status(self, name: str) -> str:
        """green; yellow while it optimises; grey if it waits to; red after a failure."""
        return (await self.call(lambda q: q.get_collection(name))).status.value

    async def optimise(self, name: str) -> None:
        await self.call(lambda q: q.update_collection(name, optimizers_config=qdrant.OptimizersConfigDiff()))

    async def count(self, name: str) -> int:
        return (await self.call(lambda q: q.count(name, exact=True))).count

    async def upsert(self, name: str, points: Sequence[Point]) -> None:
        structs = [
            qdrant.PointStruct.model_construct(
                id=point.id,
                vector={DENSE: point.dense, KEYWORD: _sparse(point.keyword or NO_TERMS)},
                payload=point.payload,
            )
            for point in points
        ]
        at_once = max(1, REQUEST_VALUES // max(map(_values_in, points), default=1))
        for start in range(0, len(structs), at_once):
            await self._write(
                partial(
                    AsyncQdrantClient.upsert, collection_name=name, points=structs[start : start + at_once], wait=True
                )
            )

    async def delete_documents(self, name: str, document_ids: Sequence[str]) -> None:
        chosen = qdrant.Filter.model_validate({"must": [{"key": "document", "match": {"any": document_ids}}]})
        await self._write(lambda q: q.delete(name, qdrant.FilterSelector(filter=chosen), wait=True))

    async def _write(self, request: Callable[[AsyncQdrantClient], Awaitable[qdrant.UpdateResult]]) -> None:
        """A busy server answers 200 for a write that it has only queued."""
        if (await self.call(request)).status != qdrant.UpdateStatus.COMPLETED:
            raise TransientError(
                "Qdrant is too busy to finish a write.",
                ko="Qdrant가 바빠 쓰기를 마치지 못했습니다.",
                code="search.store_down",
            )

    async def search(self, name: str, query: Query) -> Hits:
        """One round trip: the fused query and, for the ranks that results carry, each of its legs."""
        chosen = qdrant.Filter.model_validate(query.filter) if query.filter else None
        legs: dict[str, dict[str, Any]] = {}
        if query.dense:
            breadth = qdrant.SearchParams(hnsw_ef=max(GRAPH_BREADTH, query.depth))
            legs[DENSE] = {
                "query": qdrant.NearestQuery.model_construct(nearest=_Shared(query.dense)),
                "params": breadth,
            }
        if query.keyword:
            legs[KEYWORD] = {
                "query": qdrant.NearestQuery.model_construct(nearest=_sparse(query.keyword)),
                "params": LIVE_POINTS,
            }
        for using, leg in legs.items():
            leg |= {"using": using, "filter": chosen, "limit": query.depth}
        requests = [qdrant.QueryRequest(**leg) for leg in legs.values()]
        if len(legs) == 2:
            prefetch = [qdrant.Prefetch(**leg) for leg in legs.values()]
            requests.append(qdrant.QueryRequest(prefetch=prefetch, query=_fusion(query.rrf_k), limit=query.limit))
        if not requests:
            return Hits({}, {}, {})
        answers = await self.call(lambda q: q.query_batch_points(name, requests))
        scores = [{hit.id: hit.score for hit in sorted(answer.points, key=_order)} for answer in answers]
        by_leg = dict(zip(legs, scores, strict=False))
        return Hits(best=scores[-1], dense=by_leg.get(DENSE, {}), keyword=by_leg.get(KEYWORD, {}))


class _Shared(list[float]):
    """The client deep-copies each request, which for a vector takes as long as the search."""

    def __deepcopy__(self, _: Any) -> "_Shared":
        return self


def _values_in(point: Point) -> int:
    listed = (len(value) for value in point.payload.values() if isinstance(value, list))
    return len(point.dense) + 2 * len(point.keyword) + sum(listed) + 2 * len(point.payload)


def _order(hit: qdrant.ScoredPoint) -> tuple[float, Any]:
    return -hit.score, hit.id


def _sparse(weights: dict[int, float]) -> qdrant.SparseVector:
    return qdrant.SparseVector.model_construct(indices=list(weights), values=list(weights.values()))


def _fusion(rrf_k: int | None) -> qdrant.FusionQuery | qdrant.RrfQuery:
    return qdrant.RrfQuery(rrf=qdrant.Rrf(k=rrf_k)) if rrf_k else qdrant.FusionQuery(fusion=qdrant.Fusion.DBSF)
