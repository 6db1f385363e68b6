"""Access tokens by OAuth 2's client credentials grant, kept in memory until shortly before they expire."""

import asyncio
import base64
import time
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote_plus, urlencode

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
    expires_in: float | None = None


@dataclass
class _Held:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    token: str = ""
    until: float = 0


class _TokenServer(Settings):
    """Adds no credentials of its own: the request has them."""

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
            held.until = time.monotonic() + min((grant.expires_in or 300) * 0.8, LONGEST_LIFE_SECONDS)
    connection.hide(held.token)
    return held.token


def discard(client: Client, connection: Opened[Any], token: str) -> None:
    """Forget a token that its API refused, unless another call has replaced it already."""
    if (held := _held.get((client, connection.trusted))) and held.token == token:
        held.until = 0


async def _ask(client: Client, connection: Opened[Any]) -> Grant:
    """A server takes the client's credentials either in the form or by basic authentication, and does not say which."""
    try:
        return await _post(client, connection, {"client_id": client.id, "client_secret": client.secret}, {})
    except UserError as error:
        if error.code not in ("http.400", "http.401"):
            raise
    pair = base64.b64encode(f"{quote_plus(client.id)}:{quote_plus(client.secret)}".encode()).decode()
    connection.hide(pair)
    return await _post(client, connection, {}, {"Authorization": f"Basic {pair}"})


async def _post(client: Client, connection: Opened[Any], form: dict[str, str], headers: dict[str, str]) -> Grant:
    server = replace(connection, settings=_TokenServer(), endpoint=Endpoint.of_url(client.token_url), rate_limit=None)
    form = {"grant_type": "client_credentials", **form, **({"scope": client.scope} if client.scope else {})}
    async with http.request(
        "POST",
        client.token_url,
        connection=server,
        headers={"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json", **headers},
        data=urlencode(form).encode(),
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
