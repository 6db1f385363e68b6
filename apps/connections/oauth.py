"""Access tokens by OAuth 2's client credentials grant, kept in memory until shortly before they expire."""

import asyncio
import time
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlencode

import msgspec

from apps.common.errors import TransientError, UserError
from apps.connections import http
from apps.connections.egress import Endpoint
from apps.connections.kinds import Settings
from apps.connections.opening import Opened

LONGEST_LIFE_SECONDS = 600  # so that a token revoked early is soon replaced


@dataclass(frozen=True)
class Client:
    token_url: str
    id: str
    secret: str = field(repr=False)
    scope: str


class Grant(msgspec.Struct):
    access_token: str
    expires_in: float = 300


@dataclass
class _Held:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    token: str = ""
    until: float = 0


class _TokenServer(Settings):
    """Adds no credentials of its own: they are in the body."""

    shares_host_breaker = True


_held: dict[tuple[Client, bool], _Held] = {}


async def access_token(client: Client, connection: Opened[Any]) -> str:
    held = _held.setdefault((client, connection.trusted), _Held())
    async with held.lock:
        if time.monotonic() >= held.until:
            try:
                grant = await _ask(client, connection)
            except TransientError as error:
                error.sent = False  # the call that wanted the token was not made
                raise
            held.token = grant.access_token
            held.until = time.monotonic() + min(grant.expires_in * 0.8, LONGEST_LIFE_SECONDS)
    connection.hide(held.token)
    return held.token


async def _ask(client: Client, connection: Opened[Any]) -> Grant:
    server = replace(connection, settings=_TokenServer(), endpoint=Endpoint.of_url(client.token_url), rate_limit=None)
    form = {"grant_type": "client_credentials", "client_id": client.id, "client_secret": client.secret}
    async with http.request(
        "POST",
        client.token_url,
        connection=server,
        headers={"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"},
        data=urlencode(form | ({"scope": client.scope} if client.scope else {})).encode(),
        follow_redirects=False,
    ) as response:
        body = await http.read(response, 2**20)
    try:
        return msgspec.json.decode(body, type=Grant, strict=False)
    except msgspec.DecodeError:
        raise UserError(
            f"{server.endpoint.authority} gave no access token. Check the connection's token address.",
            ko=f"{server.endpoint.authority}에서 액세스 토큰을 받지 못했습니다. 연결의 토큰 주소를 확인하세요.",
            code="connection.no_token",
        ) from None
