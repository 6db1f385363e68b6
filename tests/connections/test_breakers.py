"""Breakers and rate limits, in this process and on a real Redis."""

import asyncio
import time
from contextlib import nullcontext, suppress

import pytest
from django.test import override_settings
from redis.asyncio import Redis

from apps.common.db import db
from apps.common.errors import RateLimited, TransientError, Unavailable, UserError, XgenError
from apps.connections.breakers import Dependency, control, protected, protection, stores, unprotected
from apps.connections.models import BreakerTransition
from tests.connections.conftest import unique


@pytest.fixture
async def use_redis(monkeypatch):
    clients = []

    def use_redis(url):
        clients.append(Redis.from_url(url))
        monkeypatch.setattr(stores, "redis_client", lambda: clients[-1])
        with override_settings(REDIS_URL=url):
            stores.store.cache_clear()
            stores.store()

    with override_settings(NAMESPACE=unique("breakers")):
        yield use_redis
    for client in clients:
        await client.aclose()


@pytest.fixture
def service(profile, request, use_redis):
    if profile == "cluster":
        use_redis(request.getfixturevalue("services").redis_url)
    return Dependency(unique("service"), "Rates")


@pytest.fixture
def skip_ahead(monkeypatch):
    """Moves the breakers' clock, and no other."""

    class Clock:
        ahead = 0

        def time(self):
            return time.time() + self.ahead

    monkeypatch.setattr(protection, "time", clock := Clock())
    return lambda seconds: setattr(clock, "ahead", clock.ahead + seconds)


async def call(service, *errors):
    for error in errors:
        with suppress(type(error)) if error else nullcontext():
            async with protected(service):
                if error:
                    raise error


async def state(service):
    return next(breaker for breaker in await control.list_breakers() if breaker.key == service.key)


async def hanging(service):
    """A call that has been let through, and the event that ends it."""
    entered, release = asyncio.Event(), asyncio.Event()

    async def hang():
        async with protected(service):
            entered.set()
            await release.wait()

    task = asyncio.create_task(hang())
    await entered.wait()
    return task, release


DOWN = TransientError("down")


async def test_five_failures_in_a_row_open_it_and_it_names_the_next_try(service):
    await call(service, *[DOWN] * 4, None, *[DOWN] * 4, UserError("404"), *[DOWN] * 4)
    assert (await state(service)).state == "closed"

    await call(service, DOWN)
    with pytest.raises(Unavailable, match=r"Rates failed 5 times .* at \d\d:\d\d:\d\d UTC, in \d+ s"):
        await call(service, None)
    with unprotected():
        await call(service, None)
    assert ((await state(service)).state, (await state(service)).last_error) == ("open", "down")


async def test_exactly_one_probe_passes_and_decides(service, skip_ahead):
    await call(service, *[DOWN] * 5)
    skip_ahead(61)
    await call(service, DOWN)
    with pytest.raises(Unavailable):
        await call(service, None)

    skip_ahead(61)
    probe, release = await hanging(service)
    others = await asyncio.gather(*(call(service, None) for _ in range(20)), return_exceptions=True)
    assert {type(outcome) for outcome in others} == {Unavailable}
    release.set()
    await probe
    await call(service, None)

    rows = BreakerTransition.objects.filter(key=service.key).order_by("at").values_list("state", flat=True)
    async with asyncio.timeout(30):
        while len(history := await db(lambda: list(rows.all()))) < 5:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert history == ["open", "half_open", "open", "half_open", "closed"]


async def test_a_call_from_before_it_opened_cannot_close_it(service):
    slow, release = await hanging(service)
    await call(service, *[DOWN] * 5)
    release.set()
    await slow
    assert (await state(service)).state == "open"


@pytest.mark.parametrize(("reason", "failures"), [("timeout", 1), (None, 0)])
async def test_a_time_limit_counts_and_a_cancel_does_not(service, reason, failures):
    task, _ = await hanging(service)
    task.cancel(reason)
    await asyncio.wait([task])
    assert (await state(service)).failures == failures


async def test_a_probe_that_is_cancelled_or_lost_makes_room_for_another(service, skip_ahead):
    await call(service, *[DOWN] * 5)
    skip_ahead(61)
    cancelled, _ = await hanging(service)
    cancelled.cancel()
    await asyncio.wait([cancelled])
    lost, release = await hanging(service)
    skip_ahead(151)
    await call(service, None)
    assert (await state(service)).state == "closed"
    release.set()
    await lost


async def test_forced_open_it_stays_open_until_it_is_reset(service, skip_ahead):
    await call(service, None)
    await control.force_open(service.key, "root")
    skip_ahead(10**6)
    with pytest.raises(Unavailable, match="An admin has stopped calls to Rates"):
        await call(service, None)
    await control.reset(service.key, "root")
    await call(service, None)
    history = BreakerTransition.objects.filter(key=service.key).order_by("id").values_list("state", "actor")
    assert await db(list, history) == [("forced_open", "root"), ("closed", "root")]


async def test_a_429_holds_back_later_calls_and_opens_nothing(service):
    await call(service, *[RateLimited("slow down", retry_after=0)] * 6)
    began = time.time()
    await call(service, RateLimited("slow down", retry_after=0.2), None)
    assert time.time() - began >= 0.19
    assert (await state(service)).failures == 0

    await call(service, RateLimited("slow down", retry_after=600))
    with pytest.raises(RateLimited, match="at its rate limit") as raised:
        await call(service, None)
    assert 500 < raised.value.retry_after <= 600


async def test_parallel_calls_keep_to_the_rate_limit(service):
    limited, began, times = Dependency(service.key, "Rates", per_minute=3000), time.time(), []

    async def timed():
        async with protected(limited):
            times.append(time.time() - began)

    await asyncio.gather(*(timed() for _ in range(20)))
    assert all(at >= number * 0.02 - 0.002 for number, at in enumerate(times))


async def test_with_redis_down_calls_go_through_and_are_still_protected(use_redis, closed_port):
    use_redis(f"redis://127.0.0.1:{closed_port}")
    service = Dependency(unique("service"), "Rates")
    await call(service, None, *[DOWN] * 5)
    with pytest.raises(XgenError, match="failed 5 times"):
        await call(service, None)
