"""Monty's child processes, shared so that slow code does not hold up other runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from pydantic_monty import AsyncMonty, AsyncMontySession, ResourceLimits

from apps.common.hooks import on_close

MAX_PROCESSES = 32
PER_RUN = 4
# Quick code shares a few processes. Code that turns out slow gives up its place, and only then does the pool grow.
QUICK_PLACES = 4
QUICK_SECONDS = 0.2


class _Pool:
    def __init__(self) -> None:
        self.opening = asyncio.ensure_future(AsyncMonty(max_processes=MAX_PROCESSES).__aenter__())
        self.quick = asyncio.Semaphore(QUICK_PLACES)
        self.of_run: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()


_pools: dict[asyncio.AbstractEventLoop, _Pool] = {}


@asynccontextmanager
async def session(run_id: str, limits: ResourceLimits) -> AsyncIterator[AsyncMontySession]:
    loop = asyncio.get_running_loop()
    pool = _pools.get(loop) or _pools.setdefault(loop, _Pool())
    monty = await asyncio.shield(pool.opening)
    async with pool.of_run.setdefault(run_id, asyncio.Semaphore(PER_RUN)):
        await pool.quick.acquire()
        with ExitStack() as place:
            place.callback(pool.quick.release)
            place.callback(loop.call_later(QUICK_SECONDS, place.close).cancel)
            async with monty.checkout(limits=limits) as opened:
                yield opened


@on_close
async def close() -> None:
    if pool := _pools.pop(asyncio.get_running_loop(), None):
        await (await pool.opening).__aexit__(None, None, None)
