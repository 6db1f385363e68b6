"""Hints to every process, such as "look at this run again". One may be lost, so the database stays the truth."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable

from django.conf import settings

from apps.common.hooks import service, spawn
from apps.common.redis import BLOCK_MS, redis_client, redis_key

logger = logging.getLogger(__name__)

Receiver = Callable[[str], None]

_receivers: defaultdict[str, list[Receiver]] = defaultdict(list)
_loop: asyncio.AbstractEventLoop | None = None


def receiver(topic: str) -> Callable[[Receiver], Receiver]:
    def register(function: Receiver) -> Receiver:
        _receivers[topic].append(function)
        return function

    return register


def send(topic: str, payload: str = "") -> None:
    """Callable from any thread. Receivers run on the event loop, and may hear one hint twice."""
    if _loop is not None:
        _loop.call_soon_threadsafe(_send, f"{topic} {payload}")


def _send(message: str) -> None:
    _deliver(message)
    if settings.REDIS_URL:
        spawn(_publish(message))


def _deliver(message: str) -> None:
    topic, _, payload = message.partition(" ")
    for function in _receivers[topic]:
        function(payload)


async def _publish(message: str) -> None:
    from redis import RedisError

    try:
        await redis_client().publish(redis_key("signals"), message)
    except RedisError as error:
        logger.debug("A signal was not sent: %s", error)


@service("web", "worker", "beat")
async def listen() -> None:
    global _loop
    _loop = asyncio.get_running_loop()
    if not settings.REDIS_URL:
        return
    async with redis_client().pubsub(ignore_subscribe_messages=True) as channel:
        await channel.subscribe(redis_key("signals"))
        while True:
            if message := await channel.get_message(timeout=BLOCK_MS / 1000):
                _deliver(message["data"].decode())
