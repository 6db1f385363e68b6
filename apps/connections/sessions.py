"""The process's aiohttp sessions. Importing this is slow: go through `http.session`."""

import asyncio
import socket
import ssl
from typing import Any

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.client_proto import ResponseHandler
from aiohttp.helpers import is_ip_address
from django.conf import settings

from apps.common.hooks import on_close
from apps.connections import egress

_sessions: dict[tuple[asyncio.AbstractEventLoop, bool], aiohttp.ClientSession] = {}


class GuardedResolver(AbstractResolver):
    def __init__(self, trusted: bool) -> None:
        self.trusted = trusted

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=socket.IPPROTO_TCP,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address in await egress.resolve(host, port, trusted=self.trusted)
        ]

    async def close(self) -> None:
        pass


class ProxiedConnector(aiohttp.BaseConnector):
    """aiohttp's own proxy support would have the proxy look names up, out of the guard's sight."""

    def __init__(self, trusted: bool) -> None:
        super().__init__(limit=0)
        self.trusted, self.tls = trusted, ssl.create_default_context()

    async def _create_connection(self, req: aiohttp.ClientRequest, *_: Any, **__: Any) -> ResponseHandler:
        host, port = req.url.raw_host or "", req.url.port or 0
        connected = await egress.connect(host, port, trusted=self.trusted)
        tls: dict[str, Any] = {"ssl": self.tls, "server_hostname": host.rstrip(".")} if req.is_ssl() else {}
        try:
            return (await self._loop.create_connection(self._factory, sock=connected, **tls))[1]
        except ssl.SSLError as error:
            raise egress.insecure(egress.authority(host, port), error) from error
        except OSError as error:
            raise egress.unreachable(egress.authority(host, port), error) from error


async def _check_literal(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    # aiohttp does not show its resolver a host that is already an address.
    if is_ip_address(host := request.url.raw_host or ""):
        await egress.resolve(host, request.url.port or 0)
    return await send(request)


def shared(trusted: bool) -> aiohttp.ClientSession:
    key = (asyncio.get_running_loop(), trusted)
    if key not in _sessions:
        _sessions[key] = aiohttp.ClientSession(
            connector=ProxiedConnector(trusted)
            if settings.EGRESS_PROXY
            else aiohttp.TCPConnector(limit=0, resolver=GuardedResolver(trusted)),
            middlewares=() if trusted else (_check_literal,),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": "XGEN"},
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=egress.CONNECT_SECONDS),
            max_field_size=2**16,
        )
    return _sessions[key]


@on_close
async def close() -> None:
    for trusted in (False, True):
        if session := _sessions.pop((asyncio.get_running_loop(), trusted), None):
            await session.close()
