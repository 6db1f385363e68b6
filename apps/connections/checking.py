"""Trying a connection, for its Test button and the dashboard."""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from apps.common.errors import TransientError, XgenError
from apps.connections import egress
from apps.connections.breakers import unprotected
from apps.connections.opening import Opened

T = TypeVar("T")

TEST_SECONDS = 20


@contextmanager
def redacting(connection: Opened[Any]) -> Iterator[None]:
    """Take the connection's secrets out of errors, where there is no run to do so."""
    try:
        yield
    except XgenError as error:
        error.message, error.ko = connection.redact(error.message), connection.redact(error.ko)
        error.args = (error.message,)
        raise error from None


async def knock(connection: Opened[Any]) -> None:
    """Only connect, and send nothing."""
    (await egress.connect(connection.endpoint.host, connection.endpoint.port, trusted=connection.trusted)).close()


async def check(connection: Opened[Any], *, unasked: bool = False) -> str | None:
    """Run its kind's test, or its probe if `unasked`. Neither the detail nor the error holds a secret."""
    detail = await attempt(connection, (connection.settings.probe if unasked else connection.settings.test)(connection))
    return detail and connection.redact(detail)


async def attempt(connection: Opened[Any], call: Awaitable[T]) -> T:
    """A call that a person waits for: past the breaker, within a time limit, and with its errors redacted."""
    try:
        with unprotected(), redacting(connection):
            async with asyncio.timeout(TEST_SECONDS):
                return await call
    except TimeoutError:
        place = connection.endpoint.authority
        raise TransientError(
            f"{place} did not answer within {TEST_SECONDS} s.",
            ko=f"{place}이(가) {TEST_SECONDS}초 안에 응답하지 않았습니다.",
        ) from None
