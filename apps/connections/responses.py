"""Reading a response: its body within a limit, and the failure that its status stands for."""

import time
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, Any

from apps.common.errors import RateLimited, TooLarge, TransientError, UserError, XgenError
from apps.connections.charsets import decode_loosely
from apps.connections.egress import Endpoint
from apps.connections.opening import Opened

if TYPE_CHECKING:
    from aiohttp import ClientResponse

EXCERPT_CHARACTERS = 500


class ServerError(TransientError):
    summary: tuple[str, str]  # the message without the reply's body, for the breaker to keep


async def status_error(response: "ClientResponse", connection: Opened[Any] | None = None) -> XgenError:
    """The failure that a status stands for, quoting the start of the body."""
    start = b""
    while len(start) < 2**15 and (chunk := await response.content.read(2**15)):
        start += chunk
    text = decode_loosely(start, response.charset)
    # Redacted before it is cut, since half a secret would not be recognised later.
    excerpt = " ".join((connection.redact(text) if connection else text).split())[:EXCERPT_CHARACTERS]
    status, place = response.status, Endpoint.of_url(str(response.url)).authority
    answer = f"{status} {response.reason or ''}".strip() + (f": {excerpt}" if excerpt else "")
    message, ko, code = f"{place} answered {answer}", f"{place}의 응답: {answer}", f"http.{status}"
    if status == 429:
        return RateLimited(message, ko=ko, retry_after=retry_after(response.headers))
    if status == 408 or (status >= 500 and status not in (501, 505)):
        error = ServerError(message, ko=ko, code=code, retry_after=retry_after(response.headers))
        error.summary = f"{place} answered {status}.", f"{place}의 응답: {status}"
        return error
    return UserError(message, ko=ko, code=code)


def retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("Retry-After", "").strip()
    if (milliseconds := headers.get("Retry-After-Ms", "")).replace(".", "", 1).isdecimal():  # OpenAI's and Azure's
        value = f"{float(milliseconds) / 1000:f}"
    with suppress(ValueError, OverflowError):
        seconds = float(value) if value[:1].isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
        return min(max(seconds, 0), 24 * 3600)
    return None


async def chunks(response: "ClientResponse", limit: int) -> AsyncIterator[bytes]:
    """The decompressed body. Past `limit` bytes it raises `TooLarge`, without reading the rest."""
    size = 0
    declared = 0 if response.method == "HEAD" else response.content_length or 0
    if declared <= limit:
        async for chunk in response.content.iter_chunked(2**18):
            if (size := size + len(chunk)) > limit:
                break
            yield chunk
    if max(declared, size) > limit:
        raise TooLarge(
            f"The response is larger than the limit of {limit / 2**20:.4g} MB.",
            ko=f"응답이 한도인 {limit / 2**20:.4g}MB보다 큽니다.",
            code="http.too_large",
        )


async def read(response: "ClientResponse", limit: int = 16 * 2**20) -> bytes:
    return b"".join([chunk async for chunk in chunks(response, limit)])
