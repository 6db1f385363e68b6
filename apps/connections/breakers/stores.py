"""Where breakers and paces are kept: in this process, or in Redis for all workers."""

import asyncio
import functools
import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import msgspec
from django.conf import settings

from apps.common.redis import redis_client, redis_key

logger = logging.getLogger(__name__)

T = TypeVar("T", bound=msgspec.Struct)

KEEP_SECONDS = 7 * 24 * 3600  # after its last change, unless it is forced open
REDIS_RETRY_SECONDS = 5
REDIS_WAIT_SECONDS = 2

_COMPARE_AND_SET = """
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
if ARGV[3] ~= '0' then redis.call('EXPIRE', KEYS[1], ARGV[3]) end
return 1
"""


def _expires(value: msgspec.Struct) -> bool:
    return getattr(value, "state", None) != "forced_open"


class LocalStore:
    def __init__(self) -> None:
        self._values: dict[tuple[type, str], tuple[Any, float]] = {}

    async def update(self, key: str, initial: T, change: Callable[[T], T]) -> tuple[T, T]:
        """Apply a pure `change` atomically, and return the value before and after."""
        stored = self._values.get((type(initial), key))
        before = stored[0] if stored else initial
        after = change(before)
        if not stored or after != before:
            self._values[type(initial), key] = (after, time.time())
        return before, after

    async def all(self, kind: type[T]) -> list[T]:
        oldest = time.time() - KEEP_SECONDS
        self._values = {key: kept for key, kept in self._values.items() if kept[1] > oldest or not _expires(kept[0])}
        return [value for value, _ in self._values.values() if isinstance(value, kind)]


class RedisStore(LocalStore):
    """While Redis does not answer, each process keeps its own state, so calls still go through."""

    def __init__(self) -> None:
        super().__init__()
        self._down_until = 0.0
        self._reads: dict[str, asyncio.Future[Any]] = {}
        self._writers: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def update(self, key: str, initial: T, change: Callable[[T], T]) -> tuple[T, T]:
        from redis import RedisError

        if time.monotonic() >= self._down_until:
            try:
                return await self._update(redis_key(type(initial).__name__.lower(), key), initial, change)
            except (RedisError, OSError) as error:
                if time.monotonic() >= self._down_until:
                    logger.warning("Breakers and rate limits are kept per process until Redis answers: %r", error)
                self._down_until = time.monotonic() + REDIS_RETRY_SECONDS
        return await super().update(key, initial, change)

    async def _update(self, key: str, initial: T, change: Callable[[T], T]) -> tuple[T, T]:
        def apply(stored: bytes | None) -> tuple[T, T]:
            before = msgspec.json.decode(stored, type=type(initial)) if stored else initial
            return before, change(before)

        before, after = apply(stored := await self._shared_read(key))
        if stored and after == before:
            return before, after
        # One writer for each process, so that a burst does not spin on the comparison.
        async with self._writers.setdefault(key, asyncio.Lock()):
            while time.monotonic() >= self._down_until:
                before, after = apply(stored := await self._command("GET", key))
                if stored and after == before:
                    return before, after
                arguments = (stored or b"", msgspec.json.encode(after), KEEP_SECONDS if _expires(after) else 0)
                if await self._command("EVAL", _COMPARE_AND_SET, 1, key, *arguments):
                    self._reads.pop(key, None)
                    return before, after
        raise ConnectionError("Redis stopped answering")

    async def _command(self, *command: Any) -> Any:
        async with asyncio.timeout(REDIS_WAIT_SECONDS):
            return await redis_client().execute_command(*command)

    async def _shared_read(self, key: str) -> bytes | None:
        """Most calls change nothing, and those that ask at the same moment share one round trip."""
        read = self._reads.get(key)
        if read is None:
            read = self._reads[key] = asyncio.ensure_future(self._command("GET", key))
            read.add_done_callback(lambda _: self._reads.pop(key, None))
        return await asyncio.shield(read)

    async def all(self, kind: type[T]) -> list[T]:
        from redis import RedisError

        local = await super().all(kind)
        try:
            async with asyncio.timeout(REDIS_WAIT_SECONDS):
                found = redis_client().scan_iter(redis_key(kind.__name__.lower(), "*"), count=5000)
                keys = list({key async for key in found})
                stored = await redis_client().mget(keys) if keys else []
        except (RedisError, OSError):
            return local
        return [msgspec.json.decode(value, type=kind) for value in stored if value]


@functools.cache
def store() -> LocalStore:
    return RedisStore() if settings.REDIS_URL else LocalStore()
