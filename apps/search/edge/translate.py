"""Qdrant's REST bodies as Qdrant Edge's objects. What XGEN never sends is refused, not ignored."""

import math
from typing import Any

import qdrant_edge as edge

Json = dict[str, Any]

_CLAUSES = ("must", "should", "must_not")


def only(body: Json, *known: str) -> Json:
    if unknown := [key for key, value in body.items() if key not in known and value is not None]:
        raise ValueError(f"not supported: {', '.join(unknown)}")
    return body


def config(body: Json) -> edge.EdgeConfig:
    only(body, "vectors", "sparse_vectors", "strict_mode_config")  # Edge has no strict mode to relax
    return edge.EdgeConfig(
        vectors={
            name: edge.EdgeVectorParams(
                only(dense, "size", "distance")["size"], getattr(edge.Distance, dense["distance"])
            )
            for name, dense in body["vectors"].items()
        },
        sparse_vectors={
            name: edge.EdgeSparseVectorParams(
                modifier=edge.Modifier.Idf if only(sparse, "modifier").get("modifier") == "idf" else None
            )
            for name, sparse in body.get("sparse_vectors", {}).items()
        },
        hnsw_config=edge.HnswIndexConfig(m=16, ef_construct=100, full_scan_threshold=10_000, max_indexing_threads=1),
    )


def vector(value: Any) -> Any:
    """Edge would store a NaN or a repeated index, which a server refuses."""
    numbers = value["values"] if isinstance(value, dict) else value
    if not math.isfinite(sum(numbers)):
        raise ValueError("a vector holds a value that is not finite")
    if not isinstance(value, dict):
        return value
    if not len(set(value["indices"])) == len(value["indices"]) == len(numbers):
        raise ValueError("a sparse vector needs one value for each index, and unique indices")
    return edge.SparseVector(value["indices"], numbers)


def point(body: Json) -> edge.Point:
    return edge.Point(body["id"], {name: vector(value) for name, value in body["vector"].items()}, body.get("payload"))


def points_filter(body: Json | None) -> edge.Filter | None:
    if body is None:
        return None
    only(body, *_CLAUSES)
    must, should, must_not = ([*map(_condition, body.get(clause) or ())] or None for clause in _CLAUSES)
    return edge.Filter(must, should, must_not)


def _condition(body: Json) -> Any:
    if "key" not in body:
        return points_filter(body)
    if only(body, "key", "match", "range").get("range"):
        return edge.FieldCondition(body["key"], range=edge.RangeFloat(**body["range"]))
    return edge.FieldCondition(body["key"], match=edge.MatchAny(only(body["match"], "any")["any"]))


def _scoring(body: Json) -> Any:
    query = body["query"]
    if query.get("fusion") == "dbsf":
        return edge.Fusion.Dbsf()
    if "rrf" in query:
        return edge.Fusion.Rrf(k=only(query["rrf"], "k")["k"])
    return edge.Query.Nearest(vector(only(query, "nearest")["nearest"]), using=body["using"])


def query(body: Json, *, has_deleted: bool, kind: Any = edge.QueryRequest) -> Any:
    only(body, "query", "using", "prefetch", "filter", "limit", "params")
    params = only(body.get("params", {}), "hnsw_ef", "idf")
    corpus = params.get("idf", {}).get("corpus")
    # Until a point is deleted, the statistics that Edge keeps are those of all points, and they cost nothing.
    idf = edge.IdfParams(points_filter(corpus)) if corpus or (corpus is not None and has_deleted) else None
    return kind(
        limit=body["limit"],
        query=_scoring(body),
        prefetches=[query(inner, has_deleted=has_deleted, kind=edge.Prefetch) for inner in body.get("prefetch", [])],
        filter=points_filter(body.get("filter")),
        params=edge.SearchParams(hnsw_ef=params.get("hnsw_ef"), idf=idf),
    )
