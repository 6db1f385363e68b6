"""Vectors, in Qdrant. `await open_store()` gives the calls; the first call starts the embedded one if it is needed."""

from typing import TYPE_CHECKING

from apps.common.lazy import load

if TYPE_CHECKING:
    from apps.search.store.calls import Store


async def open_store() -> "Store":
    return (await load("apps.search.store.calls")).Store()
