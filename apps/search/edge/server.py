"""The process that holds Qdrant Edge, which allows one opener and keeps the interpreter's lock while it works.

As `python -m apps.search.edge.server FOLDER` it is a child: it reads its key from standard input, prints its address,
and ends when that input closes. If another process holds the folder, it prints that one's address instead.
"""

import asyncio
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import web
from filelock import FileLock, Timeout

from apps.search.edge.routes import Collections, application

ADDRESS = "address"


async def serve(folder: Path, key: str, port: int, announce: Callable[[str], None], stop: asyncio.Event) -> None:
    """Answer until stopped or signalled. Raises `filelock.Timeout` if the folder is in use."""
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    with FileLock(folder / "lock", timeout=0):
        (folder / ADDRESS).unlink(missing_ok=True)
        collections = Collections(folder / "collections")
        runner = web.AppRunner(application(collections, key), access_log=None, shutdown_timeout=2)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
            (folder / ADDRESS).write_text(url := f"http://127.0.0.1:{runner.addresses[0][1]}")
            announce(url)
            await stop.wait()
        finally:
            await runner.cleanup()
            for shard in collections.opened.values():
                await shard.close()


async def _serve_parent(folder: Path) -> None:
    key, stop, loop = sys.stdin.readline().strip(), asyncio.Event(), asyncio.get_running_loop()

    def watch_parent() -> None:
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as pipe:
            pipe.read()
        loop.call_soon_threadsafe(stop.set)

    threading.Thread(target=watch_parent, daemon=True).start()
    announce = partial(print, flush=True)
    while not stop.is_set():
        with suppress(Timeout):
            return await serve(folder, key, 0, announce, stop)
        with suppress(OSError):  # the holder is only starting, or is about to end
            address = urlsplit((folder / ADDRESS).read_text())
            socket.create_connection(("127.0.0.1", address.port or 0), 1).close()
            return announce(address.geturl())
        await asyncio.sleep(0.1)


if __name__ == "__main__":
    asyncio.run(_serve_parent(Path(sys.argv[1])))
