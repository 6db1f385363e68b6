"""Probing every dependency at once, once in 30 seconds, however many people and processes ask."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from pydantic import BaseModel

from apps.common import hooks
from apps.common.db import db
from apps.common.errors import TransientError, XgenError
from apps.common.hooks import Health
from apps.ops.models import Memo
from apps.schedules.models import Mark

T = TypeVar("T")

FRESH_SECONDS = 30
TIMEOUT_SECONDS = 4.0
NAME = "health"


class Failure(BaseModel):
    message: str
    message_ko: str
    at: float


class Check(BaseModel):
    name: str
    kind: str
    ok: bool
    latency_ms: float
    detail: str | None = None
    detail_ko: str | None = None
    last_error: Failure | None = None


class Report(BaseModel):
    checked_at: float = 0
    checks: list[Check] = []

    @property
    def failing(self) -> list[Check]:
        return [check for check in self.checks if not check.ok]


_latest = Report()
_refresh: asyncio.Task[Report] | None = None


async def report(max_age: float = FRESH_SECONDS) -> Report:
    global _refresh
    oldest = time.time() - max_age
    if _latest.checked_at >= oldest:
        return _latest
    if _refresh is None or _refresh.done():
        _refresh = hooks.spawn(_shared_report(oldest))
    return await asyncio.shield(_refresh)


def stored_report() -> Report:
    return Report.model_validate(Memo.read(NAME) or {})


async def _shared_report(oldest: float) -> Report:
    global _latest
    while not await db(Mark.take_turn, NAME, 2 * TIMEOUT_SECONDS + 2):  # noqa: ASYNC110
        await asyncio.sleep(0.1)  # another process is probing
    try:
        _latest = await db(stored_report)
        if _latest.checked_at < oldest:
            _latest = await probe_all(_latest)
            await db(Memo.write, NAME, _latest)
    finally:
        await db(Mark.set, NAME, 0)
    return _latest


async def probe_all(previous: Report) -> Report:
    checks = [check for group in await asyncio.gather(*map(_probe_source, hooks.health_sources)) for check in group]
    earlier = {(check.kind, check.name): check.last_error for check in previous.checks}
    for check in checks:
        check.last_error = check.last_error or earlier.get((check.kind, check.name))
    return Report(checked_at=time.time(), checks=checks)


async def _probe_source(source: Callable[[], Awaitable[list[Health]]]) -> list[Check]:
    try:
        dependencies = await within_limit(source())
    except Exception as error:
        return [Check(name=source.__name__, kind="core", ok=False, latency_ms=0, last_error=failure(error))]
    return await asyncio.gather(*map(_probe, dependencies))


async def _probe(dependency: Health) -> Check:
    check = Check(name=dependency.name, kind=dependency.kind, ok=True, latency_ms=0)
    began = time.perf_counter()
    try:
        detail = await within_limit(dependency.probe())
        check.detail, check.detail_ko = detail if isinstance(detail, tuple) else (detail, detail)
    except Exception as error:
        check.ok, check.last_error = False, failure(error)
    check.latency_ms = round((time.perf_counter() - began) * 1000, 1)
    return check


async def within_limit(work: Awaitable[T]) -> T:
    """Unlike `wait_for`, this does not wait for a hung client to finish cancelling."""
    task = asyncio.ensure_future(work)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())
    try:
        if (await asyncio.wait([task], timeout=TIMEOUT_SECONDS))[0]:
            return task.result()
    finally:
        task.cancel()
    raise TransientError(f"No answer within {TIMEOUT_SECONDS:g} s.", ko=f"{TIMEOUT_SECONDS:g}초 안에 응답이 없습니다.")


def failure(error: Exception) -> Failure:
    if isinstance(error, XgenError):
        return Failure(message=error.message[:500], message_ko=error.ko[:500], at=time.time())
    message = f"{type(error).__name__}: {error}".removesuffix(": ")[:500]
    return Failure(message=message, message_ko=message, at=time.time())
