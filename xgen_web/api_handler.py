"""Serves the API's async views without Django's middleware and signals, which cost two thread hops a request.

The views authenticate for themselves, and use the ORM only through `db`.
"""

import asyncio
import io
from functools import lru_cache
from inspect import iscoroutinefunction
from typing import Any

from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import Http404, HttpResponseBase
from django.urls import ResolverMatch, get_resolver

from apps.common.errors import UserError
from xgen_web.api import on_error

SPOOLED_BODY = "xgen.body"  # a scope key under which the server hands over an upload that is already on disk
FULL_STACK_PREFIX = "/api/v1/auth/"  # signing in needs the session middleware


class Handler(ASGIHandler):
    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        path = scope["path"]
        if "\0" in path or b"%00" in scope["query_string"]:
            error = UserError("The address holds a NUL character.", ko="주소에 NUL 문자가 있습니다.")
            return await self.send_response(on_error(None, error), send)
        if not path.startswith("/api/") or path.startswith(FULL_STACK_PREFIX):
            return await super().__call__(scope, receive, send)
        try:
            match = _resolve(path)
        except Http404 as error:
            return await self.send_response(on_error(None, error), send)
        if not iscoroutinefunction(match.func):
            return await super().__call__(scope, receive, send)
        request = ASGIRequest(scope, scope.get(SPOOLED_BODY) or await _body(receive))
        try:
            response = await _respond(request, match)
            if response.streaming:
                await self._stream(response, receive, send)
            else:
                response["Content-Length"] = len(response.content)  # type: ignore[attr-defined]
                await self.send_response(response, send)
        finally:
            request.close()

    async def _stream(self, response: HttpResponseBase, receive: Any, send: Any) -> None:
        async def until_gone() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            sending.cancel()

        sending, listening = asyncio.create_task(self.send_response(response, send)), asyncio.create_task(until_gone())
        try:
            await asyncio.wait([sending])
        finally:
            sending.cancel()
            listening.cancel()
        if not sending.cancelled():
            sending.result()


@lru_cache(maxsize=256)
def _resolve(path: str) -> ResolverMatch:
    return get_resolver().resolve(path)


async def _body(receive: Any) -> io.BytesIO:
    chunks = [await receive()]
    while chunks[-1].get("more_body"):
        chunks.append(await receive())
    return io.BytesIO(b"".join(chunk.get("body", b"") for chunk in chunks))


async def _respond(request: ASGIRequest, match: ResolverMatch) -> HttpResponseBase:
    request.resolver_match = match
    try:
        request.get_host()  # refuses a name that is not ours, and with it DNS rebinding
        return await match.func(request, **match.kwargs)
    except Exception as error:
        return on_error(request, error)
