"""A one-second memory of lookups that every run needs: tokens, access, published versions, connections.

Saving or deleting a watched model empties it, here at once and in other processes by a signal.
Its short life covers a lost signal.
"""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from django.db import models, transaction
from django.db.models.signals import post_delete, post_save

from apps.common import signals
from apps.common.db import db

T = TypeVar("T")
LIFE_SECONDS = 1.0

_memory: dict[tuple[Hashable, ...], Any] = {}
_expires = 0.0


async def recent(lookup: Callable[..., T], *args: Hashable) -> T:
    """`await db(lookup, *args)`, remembered briefly unless it raises. Callers must not change the result."""
    global _expires
    if (now := time.monotonic()) > _expires:
        _drop()
        _expires = now + LIFE_SECONDS
    memory, key = _memory, (lookup, *args)
    if key not in memory:
        memory[key] = await db(lookup, *args)
    return memory[key]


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
