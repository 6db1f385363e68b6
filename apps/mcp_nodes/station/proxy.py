"""A SOCKS5 proxy on loopback that puts each of a browser's connections through the egress guard.

With SOCKS the browser hands over host names, so the guard resolves, checks and connects in one step.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from ipaddress import ip_address

from apps.common.errors import XgenError
from apps.connections import egress

VERSION, CONNECT, HOST_NAME = 5, 1, 3
ADDRESS_BYTES = {1: 4, 4: 16}
GRANTED, REFUSED = 0, 2
NOWHERE = "nowhere.invalid"  # dropped without a look-up


@contextlib.asynccontextmanager
async def guarded_proxy(refused: Callable[[XgenError], None]) -> AsyncIterator[str]:
    """Yields its URL. `refused` hears of each host that could not, or may not, be reached."""
    clients: set[asyncio.StreamWriter] = set()

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        clients.add(writer)
        try:
            host, port = await asyncio.wait_for(_read_request(reader, writer), 10)
            if host == NOWHERE:
                return
            try:
                far_reader, far_writer = await asyncio.open_connection(sock=await egress.connect(host, port))
            except XgenError as error:
                refused(error)
                writer.write(_reply(REFUSED))
                return
            with contextlib.closing(far_writer):
                writer.write(_reply(GRANTED))
                await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))
        except (OSError, EOFError, ValueError, RuntimeError):
            pass  # the browser hung up, or the caller does not speak SOCKS
        finally:
            clients.discard(writer)
            writer.close()

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    try:
        yield f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    finally:
        server.close()
        for client in list(clients):
            client.close()


async def _read_request(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, int]:
    version, methods = await reader.readexactly(2)
    if version != VERSION:
        raise ValueError("not SOCKS5")
    await reader.readexactly(methods)
    writer.write(bytes([VERSION, 0]))
    _, command, _, kind = await reader.readexactly(4)
    if command != CONNECT or (kind != HOST_NAME and kind not in ADDRESS_BYTES):
        raise ValueError("only TCP connections are made")
    if kind == HOST_NAME:
        host = (await reader.readexactly((await reader.readexactly(1))[0])).decode("ascii")
    else:
        host = str(ip_address(await reader.readexactly(ADDRESS_BYTES[kind])))
    return host, int.from_bytes(await reader.readexactly(2))


def _reply(outcome: int) -> bytes:
    return bytes([VERSION, outcome, 0, 1]) + bytes(6)


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(OSError, RuntimeError):
        while chunk := await reader.read(2**16):
            writer.write(chunk)
            await writer.drain()
