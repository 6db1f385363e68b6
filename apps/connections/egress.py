"""The one egress guard. Connect to the addresses it returns, never to the name: a second lookup may differ.

`trusted` is for an address that an admin set up, as in `connection.trusted`; it may then be private.
"""

import asyncio
import functools
import os
import socket
from contextlib import ExitStack
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings

from apps.common.errors import TransientError, UserError
from apps.connections import addresses, proxy
from apps.connections.addresses import Allowed, may_reach, normal_host

CONNECT_SECONDS = 10
DEFAULT_PORTS = {"http": 80, "https": 443}


class Refused(UserError):
    """Nothing was sent, because the address is not one that this call may go to."""

    code = "egress.refused"


@dataclass(frozen=True)
class Endpoint:
    """Where a call goes. `scheme` also says how it is protected, as in "https" or "smtp+starttls"."""

    scheme: str
    host: str
    port: int

    @classmethod
    def of_url(cls, url: str) -> "Endpoint":
        """Raises `ValueError` unless it is an HTTP address."""
        parts = urlsplit(url)
        if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
            raise ValueError("not an HTTP address")
        return cls(parts.scheme, normal_host(parts.hostname), parts.port or DEFAULT_PORTS[parts.scheme])

    @property
    def authority(self) -> str:
        return authority(self.host, self.port)

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}"


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


@functools.cache
def allowlist(*entries: str) -> list[Allowed]:
    return [Allowed.parse(entry) for entry in entries]


async def resolve(host: str, port: int, *, trusted: bool = False) -> list[str]:
    """The addresses of a host that may be reached, at least one. Raises `Refused` or `TransientError`."""
    try:
        found = [ip_address(host)]
    except ValueError:
        found = [ip_address(text) for text in await _look_up(host, port)]
    allowed = allowlist(*settings.EGRESS_ALLOW)
    if reachable := [str(address) for address in found if trusted or may_reach(host, address, port, allowed)]:
        return reachable
    place = authority(host, port)
    raise Refused(
        f"{place} is a private address. An admin can add it to XGEN_EGRESS_ALLOW, or make a connection for it.",
        ko=f"{place}은(는) 내부 주소입니다. 관리자가 XGEN_EGRESS_ALLOW에 추가하거나 연결을 만들어야 합니다.",
    )


async def _look_up(host: str, port: int) -> list[str]:
    try:
        records = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, ValueError) as error:
        raise TransientError(
            f"The host {host} was not found. Check its spelling.",
            ko=f"호스트 {host}을(를) 찾을 수 없습니다. 철자를 확인하세요.",
            code="egress.unknown_host",
            sent=False,
        ) from error
    return list(dict.fromkeys(str(record[4][0]) for record in records))


async def connect(host: str, port: int, *, trusted: bool = False) -> socket.socket:
    """A connected, non-blocking socket, as `asyncio.open_connection(sock=...)` takes and then owns."""
    if not (settings.EGRESS_PROXY and (target := await _for_proxy(host, port, trusted))):
        return await _connect(await resolve(host, port, trusted=trusted), host, port)
    proxy_host, proxy_port = proxy.address()
    tunnel = await _connect(await resolve(proxy_host, proxy_port, trusted=True), proxy_host, proxy_port)
    with ExitStack() as unless_open:
        unless_open.callback(tunnel.close)
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await proxy.open_tunnel(tunnel, authority(target, port))
        except OSError as error:
            raise unreachable(authority(host, port), error) from error
        unless_open.pop_all()
    return tunnel


async def _for_proxy(host: str, port: int, trusted: bool) -> str | None:
    """What to ask the proxy for, or None for a private host. It is given a name only if an admin chose that name."""
    chosen = trusted or any(entry.names(host, port) for entry in allowlist(*settings.EGRESS_ALLOW))
    try:
        found = min(map(ip_address, await resolve(host, port, trusted=trusted)), key=lambda address: address.version)
    except TransientError:  # on a closed network, only the proxy can look up public names
        if chosen:
            return host
        raise Refused(
            f"The host {host} was not found. To have the proxy find it, an admin can add it to XGEN_EGRESS_ALLOW.",
            ko=f"호스트 {host}을(를) 찾을 수 없습니다. 프록시로 찾으려면 관리자가 XGEN_EGRESS_ALLOW에 추가해야 합니다.",
        ) from None
    if not addresses.is_public(found):
        return None
    return host if chosen else str(found)


async def _connect(found: list[str], host: str, port: int) -> socket.socket:
    from aiohappyeyeballs import addr_to_addr_infos, start_connection

    candidates = [info for address in found for info in addr_to_addr_infos((address, port)) or ()]
    try:
        async with asyncio.timeout(CONNECT_SECONDS):
            return await start_connection(candidates, happy_eyeballs_delay=0.25)
    except OSError as error:
        raise unreachable(authority(host, port), error) from error


def unreachable(place: str, cause: BaseException | str) -> TransientError:
    """The error for a connection that was never made."""
    number = getattr(cause, "errno", None)
    reason = os.strerror(number) if number else str(cause) or "no answer in time"
    return TransientError(
        f"Could not connect to {place}: {reason}.",
        ko=f"{place}에 연결할 수 없습니다: {reason}.",
        code="egress.unreachable",
        sent=False,
    )


def insecure(place: str, cause: BaseException) -> Refused:
    reason = getattr(cause, "verify_message", None) or getattr(cause, "reason", None) or cause
    return Refused(
        f"No secure connection to {place} could be made: {reason}.",
        ko=f"{place}에 보안 연결을 할 수 없습니다: {reason}.",
        code="egress.tls",
    )
