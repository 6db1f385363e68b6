"""A tunnel through the admin's HTTP proxy. The egress guard decides what it is asked for."""

import asyncio
import base64
import re
import socket
from urllib.parse import unquote, urlsplit

from django.conf import settings

from apps.common.errors import TransientError, UserError

MAX_REPLY_BYTES = 2**14


def address() -> tuple[str, int]:
    """Raises `ValueError` unless the setting is an http:// address."""
    parts = urlsplit(settings.EGRESS_PROXY)
    if parts.scheme != "http" or not parts.hostname:
        raise ValueError
    return parts.hostname, parts.port or 80


async def open_tunnel(to_proxy: socket.socket, place: str) -> None:
    if not re.fullmatch(r"[\w.:\[\]-]+", place, re.ASCII):
        raise UserError(f"{place!r} is not a host's name.", ko=f"{place!r}은(는) 호스트 이름이 아닙니다.")
    lines, parts = [f"CONNECT {place} HTTP/1.1", f"Host: {place}"], urlsplit(settings.EGRESS_PROXY)
    if parts.username:
        pair = unquote(f"{parts.username}:{parts.password or ''}")
        lines.append(f"Proxy-Authorization: Basic {base64.b64encode(pair.encode()).decode()}")
    loop, reply = asyncio.get_running_loop(), b""
    await loop.sock_sendall(to_proxy, "\r\n".join([*lines, "", ""]).encode())
    # A byte at a time, since what follows is the server's own: a mail server speaks first.
    while not reply.endswith(b"\r\n\r\n") and len(reply) < MAX_REPLY_BYTES:
        if not (byte := await loop.sock_recv(to_proxy, 1)):
            break
        reply += byte
    status = reply.partition(b"\r\n")[0].partition(b" ")[2].decode(errors="replace")[:100]
    if status.startswith("2") and reply.endswith(b"\r\n\r\n"):
        return
    message, ko = (
        f"The proxy did not connect to {place} ({status}).",
        f"프록시가 {place}에 연결하지 않았습니다({status}).",
    )
    if status.startswith("4"):
        raise UserError(f"{message} Ask an admin.", ko=f"{ko} 관리자에게 문의하세요.", code="egress.proxy")
    raise TransientError(message, ko=ko, code="egress.proxy", sent=False)
