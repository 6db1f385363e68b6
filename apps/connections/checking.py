"""Trying a connection, for its Test button and the dashboard."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from apps.common.errors import TransientError, XgenError
from apps.connections.breakers import unprotected
from apps.connections.opening import Opened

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


async def check(connection: Opened[Any]) -> str | None:
    """Run its kind's test. Neither the detail nor the error holds a secret."""
    try:
        with unprotected(), redacting(connection):
            async with asyncio.timeout(TEST_SECONDS):
                detail = await connection.settings.test(connection)
    except TimeoutError:
        place = connection.endpoint.authority
        raise TransientError(
            f"{place} did not answer within {TEST_SECONDS} s.",
            ko=f"{place}이(가) {TEST_SECONDS}초 안에 응답하지 않았습니다.",
        ) from None
    return detail and connection.redact(detail)
