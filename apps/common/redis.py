"""The process's Redis client. Only adapters chosen by `settings.REDIS_URL` use it."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

if TYPE_CHECKING:
    from redis.asyncio import Redis

BLOCK_MS = 2000  # the longest blocking read; it must end well before the socket's time limit


@cache
def redis_client() -> "Redis":
    from redis.asyncio import BlockingConnectionPool, Redis
    from redis.asyncio.retry import Retry
    from redis.backoff import NoBackoff

    pool = BlockingConnectionPool.from_url(
        settings.REDIS_URL,
        max_connections=32,
        timeout=5,
        socket_timeout=5,
        socket_connect_timeout=1,
        health_check_interval=30,  # or a subscription would never notice that a firewall had dropped it
        retry=Retry(NoBackoff(), 1),
    )
    return Redis(connection_pool=pool)


def redis_key(*parts: str) -> str:
    """A key under this installation's prefix, so that several can share one server."""
    return ":".join((settings.NAMESPACE, *parts))
