"""One call behind its dependency's breaker and rate limit."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

from django.conf import settings

from apps.common.clock import iso
from apps.common.errors import RateLimited, TransientError, Unavailable, UserError
from apps.common.ids import new_id
from apps.connections.breakers.control import change_breaker
from apps.connections.breakers.dependency import Dependency
from apps.connections.breakers.rules import Breaker, Pace
from apps.connections.breakers.stores import store
from apps.connections.egress import Refused

LONGEST_WAIT_SECONDS = 60  # half a step's default time limit
DEFAULT_PAUSE_SECONDS = 1  # after a 429 with no Retry-After
LONGEST_PAUSE_SECONDS = 900
NO_ANSWER = "No answer within the time limit.", "제한 시간 안에 응답이 없습니다."

_off = ContextVar("unprotected", default=False)


@contextmanager
def unprotected() -> Iterator[None]:
    """For tests of a connection and health probes, which must neither be stopped by a breaker nor move it."""
    token = _off.set(True)
    try:
        yield
    finally:
        _off.reset(token)


@asynccontextmanager
async def protected(dependency: Dependency) -> AsyncIterator[None]:
    """Wait for the rate limit, or raise `Unavailable` if the breaker is open; then judge the block by how it ends.

    - `TransientError`, or the step's time limit: a failure. So turn a library's errors into ours inside the block.
    - `RateLimited`: later calls wait for its `retry_after`.
    - No error, `RateLimited` or a `UserError`: the dependency answered, which ends a row of failures.
    - Anything else, such as a user's cancel: no verdict.
    """
    if _off.get():
        yield
        return
    ticket = new_id()
    await _admit(dependency, ticket)
    try:
        if await _wait_for_turn(dependency):
            await _admit(dependency, ticket)
    except BaseException:
        await change_breaker(dependency, lambda breaker: breaker.abandon(ticket, time.time()))
        raise
    try:
        yield
    except BaseException as error:
        await _judge(dependency, ticket, error)
        raise
    await change_breaker(dependency, lambda breaker: breaker.succeed(ticket))


async def _admit(dependency: Dependency, ticket: str) -> None:
    breaker = await change_breaker(dependency, lambda breaker: breaker.admit(ticket, time.time()))
    if not breaker.lets_through(ticket):
        raise _open_error(dependency.name, breaker)


async def _judge(dependency: Dependency, ticket: str, error: BaseException) -> None:
    now = time.time()
    timed_out = isinstance(error, asyncio.CancelledError) and "timeout" in error.args
    if isinstance(error, RateLimited):
        seconds = DEFAULT_PAUSE_SECONDS if error.retry_after is None else min(error.retry_after, LONGEST_PAUSE_SECONDS)
        await store().update(dependency.pace_key or dependency.key, Pace(), lambda pace: pace.pause(now + seconds))
    if isinstance(error, RateLimited | UserError) and not isinstance(error, Refused):
        await change_breaker(dependency, lambda breaker: breaker.succeed(ticket))
    elif timed_out or isinstance(error, TransientError):
        reason = _summary(dependency, error) if isinstance(error, TransientError) else NO_ANSWER
        threshold, next_probe = settings.BREAKER_FAILURES, now + settings.BREAKER_SECONDS
        await change_breaker(dependency, lambda breaker: breaker.fail(ticket, reason, threshold, next_probe))
    else:
        await change_breaker(dependency, lambda breaker: breaker.abandon(ticket, now))


def _summary(dependency: Dependency, error: TransientError) -> tuple[str, str]:
    # A breaker outlives the run and serves other users, so it keeps nothing of a reply's body.
    english, korean = getattr(error, "summary", (error.message, error.ko))
    return dependency.redact(english)[:300], dependency.redact(korean)[:300]


async def _wait_for_turn(dependency: Dependency) -> bool:
    """Returns whether it had to wait."""
    key = dependency.pace_key or dependency.key
    interval = 60 / dependency.per_minute if dependency.per_minute else 0
    began = time.time()
    while True:
        now = time.time()
        patience = LONGEST_WAIT_SECONDS - (now - began)
        before, _ = await store().update(key, Pace(), lambda pace: pace.take_turn(now, interval, patience))  # noqa: B023
        wait = before.turn(now, interval) - now
        if wait <= 0:
            return False
        if wait > patience:
            raise RateLimited(
                f"{dependency.name} is at its rate limit. The next call can go in {math.ceil(wait)} s.",
                ko=f"{dependency.name}의 호출 한도에 도달했습니다. {math.ceil(wait)}초 뒤에 호출할 수 있습니다.",
                retry_after=wait,
            )
        await asyncio.sleep(now + wait - time.time())
        _, pace = await store().update(key, Pace(), lambda pace: pace)
        if pace.paused_until <= now + wait:  # no 429 came meanwhile
            return True


def _open_error(name: str, breaker: Breaker) -> Unavailable:
    if breaker.next_probe is None:
        english, korean = f"An admin has stopped calls to {name}.", f"관리자가 {name} 호출을 중지했습니다."
    elif breaker.state == "half_open":
        english = f"{name} has been failing. One call is trying it now; try again shortly."
        korean = f"{name} 호출이 계속 실패해 지금 복구를 확인하고 있습니다. 잠시 후 다시 시도하세요."
    else:
        at = f"{iso(breaker.next_probe)[11:19]} UTC"
        seconds = math.ceil(breaker.next_probe - time.time())
        english = f"{name} failed {breaker.failures} times in a row, so calls to it are paused. "
        english += f"The next try is at {at}, in {seconds} s."
        korean = f"{name} 호출이 {breaker.failures}번 연속 실패해 잠시 중단했습니다. "
        korean += f"{seconds}초 뒤({at})에 다시 시도합니다."
    return Unavailable(english, ko=korean, code="breaker.open")
