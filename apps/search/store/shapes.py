"""What goes to the store and comes back, free of the Qdrant client, which is slow to import."""

from dataclasses import dataclass
from typing import Any

from apps.common.errors import UserError


class MissingIndex(UserError):
    """The store answers, but has no such collection."""

    code = "search.index_missing"


@dataclass(frozen=True)
class Point:
    id: int
    dense: list[float]
    keyword: dict[int, float]
    payload: dict[str, Any]


@dataclass(frozen=True)
class Query:
    """A leg that is empty is left out. Two are fused by DBSF, or by RRF if `rrf_k` is given."""

    dense: list[float]
    keyword: dict[int, float]
    limit: int
    depth: int  # how many candidates each leg offers
    filter: dict[str, Any] | None = None
    rrf_k: int | None = None


@dataclass(frozen=True)
class Hits:
    """Scores by point, best first."""

    best: dict[int, float]
    dense: dict[int, float]
    keyword: dict[int, float]
