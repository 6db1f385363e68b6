"""A one-second memory of lookups that every run needs: tokens, access, published versions, connections.

Saving or deleting a watched model empties it, here at once and in other processes by a signal.
Its short life covers a lost signal.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from django.db import models, transaction
from django.db.models.signals import post_delete, post_save

from apps.common import signals
from apps.common.db import db

T = TypeVar("T")
LIFE_SECONDS = 1.0

_memory: dict[tuple[Hashable, ...], asyncio.Task[Any]] = {}
_expires = 0.0


async def recent(lookup: Callable[..., T], *args: Hashable) -> T:
    """`await db(lookup, *args)`, remembered briefly unless it raises. Callers must not change the result."""
    global _expires
    if (now := time.monotonic()) > _expires:
        _drop()
        _expires = now + LIFE_SECONDS
    memory, key = _memory, (lookup, *args)
    if (found := memory.get(key)) is None:
        # A task, so that callers who come while it is under way share it.
        found = memory[key] = asyncio.create_task(db(lookup, *args))
        found.add_done_callback(lambda task: (task.cancelled() or task.exception()) and memory.pop(key, None))
    return found.result() if found.done() else await asyncio.shield(found)


def _drop() -> None:
    # A new dict, so that a lookup still in flight fills the old one.
    global _memory
    _memory = {}


signals.receiver("forget")(lambda _: _drop())


def forget(**_: Any) -> None:
    """Call after changing a watched model in a way that sends no signal, such as `update()`."""
    transaction.on_commit(_forget_everywhere)


def _forget_everywhere() -> None:
    _drop()
    signals.send("forget")


def watch(*watched: type[models.Model]) -> None:
    for model in watched:
        post_save.connect(forget, sender=model)
        post_delete.connect(forget, sender=model)
