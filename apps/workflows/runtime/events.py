"""Carrying runs' events to whoever watches them, and keeping the latest for clients that come back."""

import asyncio
import time
from collections import OrderedDict, deque
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol, Self

from django.conf import settings

KEPT_EVENTS = 10_000  # of one run
KEPT_RESTING_SECONDS = 120  # after it ends or begins a long wait
KEPT_RESTING_RUNS = 500  # in process
MAX_UNREAD = 20_000


class Event(NamedTuple):
    seq: int  # consecutive within a run; it is the cursor
    name: str
    data: dict[str, Any]


class Transport(Protocol):
    def publish(self, run_id: str, events: list[Event], *, resting: bool) -> None:
        """Never waits and never raises. `resting` says that no more events will come for now."""

    async def backlog(self, run_id: str) -> Sequence[Event]: ...

    async def read(self) -> None:
        """Hand other processes' events to `deliver`, for ever."""


class Watch:
    """One client's unread events. If it falls far behind they are dropped, and it catches up by a snapshot."""

    def __init__(self, run_id: str) -> None:
        self.run_id = run_id
        self.stored_seq = 0  # how far the run's row is known to have come
        self.ended = False
        self.heard_at = time.monotonic()
        self._unread: deque[Event] = deque(maxlen=MAX_UNREAD)
        self._waiter: asyncio.Future[None] | None = None

    def __enter__(self) -> Self:
        watches.setdefault(self.run_id, set()).add(self)
        return self

    def __exit__(self, *_: object) -> None:
        watches[self.run_id].discard(self)
        if not watches[self.run_id]:
            del watches[self.run_id]

    def hear(self, events: Sequence[Event]) -> None:
        self._unread += events
        self.heard_at = time.monotonic()
        self.wake()

    def wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    async def take(self, timeout: float) -> list[Event]:
        if not self._unread:
            loop = asyncio.get_running_loop()
            self._waiter, timer = loop.create_future(), loop.call_later(timeout, self.wake)
            try:
                await self._waiter
            finally:
                timer.cancel()
        events = list(self._unread)
        self._unread.clear()
        return events


watches: dict[str, set[Watch]] = {}


def deliver(run_id: str, events: Sequence[Event]) -> None:
    for watch in watches.get(run_id, ()):
        watch.hear(events)


class InProcess:
    def __init__(self) -> None:
        self._kept: dict[str, deque[Event]] = {}
        self._resting: OrderedDict[str, float] = OrderedDict()

    def publish(self, run_id: str, events: list[Event], *, resting: bool) -> None:
        self._kept.setdefault(run_id, deque(maxlen=KEPT_EVENTS)).extend(events)
        self._resting.pop(run_id, None)
        if resting:
            self._resting[run_id] = time.monotonic() + KEPT_RESTING_SECONDS
            if len(self._resting) > KEPT_RESTING_RUNS:
                del self._kept[self._resting.popitem(last=False)[0]]
        deliver(run_id, events)

    async def backlog(self, run_id: str) -> Sequence[Event]:
        return list(self._kept.get(run_id, ()))

    async def read(self) -> None:
        while True:
            await asyncio.sleep(10)
            for run_id in [run_id for run_id, until in self._resting.items() if until < time.monotonic()]:
                del self._resting[run_id], self._kept[run_id]


@cache
def transport() -> Transport:
    if not settings.REDIS_URL:
        return InProcess()
    from apps.workflows.runtime.redis_events import RedisStreams

    return RedisStreams()
