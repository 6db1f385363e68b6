"""Looking at breakers and moving them. Their history is the model `BreakerTransition`."""

from collections.abc import Callable

from apps.common.db import db
from apps.common.errors import NotFound
from apps.common.hooks import spawn
from apps.connections.breakers.dependency import Dependency
from apps.connections.breakers.rules import Breaker
from apps.connections.breakers.stores import store
from apps.connections.models import BreakerTransition


async def list_breakers() -> list[Breaker]:
    """The breakers of all dependencies that were called lately, those that are not closed first."""
    return sorted(await store().all(Breaker), key=lambda breaker: (breaker.state == "closed", breaker.name))


async def reset(key: str, actor: str) -> Breaker:
    """Close a breaker. The caller checks that `actor`, a user name, is an admin."""
    return await change_breaker(await _known(key), Breaker.reset, actor)


async def force_open(key: str, actor: str) -> Breaker:
    """Stop all calls, with no probes, until `reset`."""
    return await change_breaker(await _known(key), Breaker.force_open, actor)


async def change_breaker(dependency: Dependency, change: Callable[[Breaker], Breaker], actor: str = "") -> Breaker:
    before, after = await store().update(
        dependency.key, Breaker(dependency.key, dependency.name, dependency.kind), change
    )
    if after.state != before.state:
        transition = BreakerTransition(key=after.key, name=dependency.name, state=after.state, actor=actor)
        if after.state == "open":
            transition.error, transition.error_ko = after.last_error, after.last_error_ko
        recording = spawn(db(transition.save))
        if actor:  # a call does not wait for the history, but the admin's next page must show it
            await recording
    return after


async def _known(key: str) -> Dependency:
    for breaker in await list_breakers():
        if breaker.key == key:
            return Dependency(key, breaker.name, breaker.kind)
    raise NotFound("There is no such circuit breaker.", ko="해당 서킷 브레이커가 없습니다.")
