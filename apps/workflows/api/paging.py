from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar

from ninja import Query

T = TypeVar("T")

MAX_WAIT_SECONDS = 600

Limit = Annotated[int, Query(ge=1, le=1000)]
Wait = Annotated[float, Query(ge=0, le=86_400, description="Seconds to wait for the end; 600 at most are used.")]


def page(found: Sequence[T], limit: int, show: Callable[[T], Any], cursor: Callable[[T], Any]) -> dict[str, Any]:
    """`found` holds up to `limit + 1` items, so that it is known whether more follow."""
    following = str(cursor(found[limit - 1])) if len(found) > limit else None
    return {"items": [show(item) for item in found[:limit]], "next": following}
