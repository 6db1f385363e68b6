"""Calls to a model, behind its connection's guard, breaker and rate limit."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any

from apps.common import exact_json
from apps.connections import http
from apps.connections.opening import Opened
from apps.connections.providers import failures
from apps.connections.providers.settings import ModelSettings
from apps.connections.providers.sse import event_data
from apps.connections.providers.wire import Reply, Request

if TYPE_CHECKING:
    from aiohttp import ClientResponse

OnText = Callable[[str], None] | None

WHOLE_BODIES = ("application/json", "text/html")  # from a gateway that does not stream, or a wrong address
MAX_STREAM_BYTES = 64 * 2**20
MAX_MODEL_PAGES = 20
LINGER_SECONDS = 0.05
MALFORMED = (exact_json.DecodeError, AttributeError, LookupError, TypeError, ValueError)


async def complete(connection: Opened[ModelSettings], request: Request, reply: Reply, on_text: OnText = None) -> None:
    """Stream one answer into `reply`. Unless this raises, the reply has an `ending`."""
    settings = connection.settings
    body = exact_json.dump_bytes(settings.wire.body(request, settings.base_url))
    async with call(connection, settings.wire.path(request.model), body) as response:
        reply.began = True
        if response.content_type in WHOLE_BODIES:
            _read(connection, await http.read(response), reply, on_text)
            if not (reply.ending or reply.pieces):
                raise failures.unreadable(connection)
            reply.ending = reply.ending or "complete"
            return
        async for data in event_data(http.chunks(response, MAX_STREAM_BYTES)):
            if data == b"[DONE]":
                reply.ending = reply.ending or (None if reply.reason else "complete")
                await _linger(response)
                break
            _read(connection, data, reply, on_text)
        if not reply.ending:
            raise failures.cut_off(connection, reply.reason)


async def list_models(connection: Opened[Any]) -> list[str]:
    wire, names, cursor = connection.settings.wire, set[str](), ""
    for _ in range(MAX_MODEL_PAGES):
        async with call(connection, wire.models_path(cursor)) as response:
            try:
                page, cursor = wire.models_in(exact_json.loads(await http.read(response)))
            except MALFORMED:
                raise failures.unreadable(connection) from None
        names.update(map(str, page))
        if not cursor:
            break
    return sorted(names)


@asynccontextmanager
async def call(connection: Opened[Any], path: str, body: bytes | None = None) -> AsyncIterator["ClientResponse"]:
    """A GET, or a POST of JSON, below the base URL. A bad status raises what it means for this kind of service."""
    method, headers = ("POST", {"Content-Type": "application/json"}) if body else ("GET", {})
    url = connection.settings.url(path)
    async with http.request(method, url, connection=connection, headers=headers, data=body, accept=bool) as response:
        if not http.succeeded(response.status):
            raise await failures.from_response(connection, response)
        yield response


def _read(connection: Opened[ModelSettings], data: bytes, reply: Reply, on_text: OnText) -> None:
    try:
        event = exact_json.loads(data or b"{}")
        if event.get("error"):
            raise failures.from_event(connection, event)
        text = connection.settings.wire.read(event, reply)
    except MALFORMED:
        raise failures.unreadable(connection) from None
    if text:
        reply.pieces.append(text)
        if on_text:
            on_text(text)


async def _linger(response: "ClientResponse") -> None:
    """The socket can serve the next call only if the body's last bytes, which may lag, have come."""
    if not response.content.is_eof():
        with suppress(TimeoutError):
            async with asyncio.timeout(LINGER_SECONDS):
                await response.content.wait_eof()
