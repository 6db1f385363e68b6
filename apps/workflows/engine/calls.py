"""Ending a node's call at its time limit, and not ending it at a cancel."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from apps.workflows.engine import records


async def within(seconds: float, call: Awaitable[Any]) -> Any:
    """`asyncio.timeout`, but the call can tell its time limit from a cancel: a breaker counts only the first."""
    task = asyncio.current_task()
    assert task
    expired: list[bool] = []
    timer = asyncio.get_running_loop().call_later(seconds, lambda: expired.append(task.cancel("timeout")))
    try:
        return await call
    except asyncio.CancelledError:
        if expired and task.cancelling() == 1:
            raise records.timed_out(seconds) from None
        raise
    finally:
        timer.cancel()
        if expired:
            task.uncancel()


async def outlast(call: "asyncio.Task[Any]") -> None:
    """Wait for a call to end, however often we are cancelled. It records its own outcome."""
    while not call.done():
        try:
            await asyncio.wait([call])
        except asyncio.CancelledError:
            continue
    if not call.cancelled():
        call.exception()
