"""Calls to Qdrant, behind its breaker and with its failures typed."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import httpx
from django.conf import settings
from qdrant_client import AsyncQdrantClient
from qdrant_client.common.client_exceptions import ResourceExhaustedResponse
from qdrant_client.http.exceptions import ResponseHandlingException, UnexpectedResponse

from apps.common.errors import RateLimited, TransientError, UserError
from apps.common.hooks import on_close
from apps.connections.breakers import Dependency, protected
from apps.search.store import location
from apps.search.store.shapes import MissingIndex

T = TypeVar("T")

QDRANT = Dependency("qdrant", "Qdrant", "search")
TIMEOUT_SECONDS = 30

_clients: dict[str, AsyncQdrantClient] = {}


def connect(url: str, key: str) -> AsyncQdrantClient:
    return AsyncQdrantClient(
        url=url,
        port=None,
        headers={"api-key": key},
        timeout=TIMEOUT_SECONDS,
        check_compatibility=False,
        cloud_inference=True,  # we send only vectors, and this spares a walk through every number in search of text
        limits=httpx.Limits(max_connections=16),  # the default opens a new connection for each call to loopback
        trust_env=not url.startswith("http://127.0.0.1"),
    )


async def _client(url: str) -> AsyncQdrantClient:
    if url not in _clients:
        _clients.setdefault(url, await asyncio.to_thread(connect, url, location.api_key()))
    return _clients[url]


async def call(request: Callable[[AsyncQdrantClient], Awaitable[T]]) -> T:
    """Every call that we make is safe to repeat."""
    async with protected(QDRANT):
        try:
            url = await location.url()
            try:
                return await request(await _client(url))
            except ResponseHandlingException as error:
                if settings.QDRANT_URL or not isinstance(error.source, httpx.NetworkError | httpx.ProtocolError):
                    raise
                return await request(await _client(await location.url(unless=url)))
        except ResourceExhaustedResponse as error:
            raise RateLimited(f"Qdrant: {error}", retry_after=error.retry_after_s) from error
        except ResponseHandlingException as error:
            reason = str(error.source) or type(error.source).__name__
            raise TransientError(
                f"Qdrant does not answer: {reason}",
                ko=f"Qdrant가 응답하지 않습니다: {reason}",
                code="search.store_down",
            ) from error
        except UnexpectedResponse as error:
            raise _refusal(error) from error


def _refusal(error: UnexpectedResponse) -> Exception:
    status, text = error.status_code or 500, error.content.decode(errors="replace")[:300]
    message, ko = f"Qdrant answered {status}: {text}", f"Qdrant의 응답 {status}: {text}"
    if status == 404 and "Collection" in text:
        return MissingIndex(message, ko=ko)
    if status in (400, 413, 422):  # asking again would not help, and the server is well
        return UserError(message, ko=ko, code="search.store_refused")
    if status in (401, 403):
        message += " Set QDRANT_API_KEY to a key that may write."
        ko += " QDRANT_API_KEY에 쓰기 권한이 있는 키를 설정하세요."
    if status == 429:
        return RateLimited(message, ko=ko)
    return TransientError(message, ko=ko, code="search.store_down")


@on_close
async def _close() -> None:
    while _clients:
        await _clients.popitem()[1].close()
