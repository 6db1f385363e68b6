"""A run's events on a Channels websocket."""

import asyncio
from contextlib import aclosing
from typing import Any
from urllib.parse import parse_qs, urlsplit

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host

from apps.accounts.authentication import bearer_token
from apps.common import exact_json
from apps.common.errors import Forbidden, UserError, XgenError
from apps.common.hooks import spawn
from apps.workflows.runtime.viewing import Viewer

NO_ACCESS, TRY_AGAIN = 4403, 4503


class RunConsumer(AsyncWebsocketConsumer):
    _relay: asyncio.Task[None] | None = None

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels' own version first closes old connections on a thread; `db` keeps its connections itself.
        await getattr(self, message["type"].replace(".", "_"))(message)

    async def connect(self) -> None:
        run_id = self.scope["url_route"]["kwargs"]["run_id"]
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        try:
            token = bearer_token(headers.get("authorization", ""))
            _check_origin(headers, required=token is None)
            viewer = Viewer(run_id, token, parse_cookie(headers.get("cookie", "")))
            await viewer.check()
        except XgenError:
            return await self.close()
        await self.accept()
        after = parse_qs(self.scope["query_string"].decode()).get("after", [None])[0]
        self._relay = spawn(self._send_events(viewer, after))

    async def _send_events(self, viewer: Viewer, after: str | None) -> None:
        try:
            async with aclosing(viewer.events(after)) as batches:
                async for batch in batches:
                    for seq, name, data in batch:
                        await self.send(exact_json.dumps({"id": str(seq), "event": name, "data": data}))
        except XgenError as error:
            return await self.close(NO_ACCESS if isinstance(error, UserError) else TRY_AGAIN)
        await self.close()

    async def disconnect(self, code: int) -> None:
        if self._relay:
            self._relay.cancel()


def _check_origin(headers: dict[str, str], *, required: bool) -> None:
    """A browser sends its cookie to any site's socket, so the page must be ours."""
    origin, host = headers.get("origin"), headers.get("host", "")
    ours = urlsplit(origin or "").netloc == host and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    if (origin or required) and not (ours or origin in settings.CSRF_TRUSTED_ORIGINS):
        raise Forbidden("The socket was opened from another site.")
