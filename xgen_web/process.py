"""A long-lived XGEN process: one event loop, the services of its roles, and an orderly stop."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

from apps.common import hooks

logger = logging.getLogger(__name__)

RESTART_SECONDS = 1
CLOSE_SECONDS = 10


def use_fast_loop() -> None:
    if sys.platform != "win32":
        import uvloop

        asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())


def run_process(
    roles: Collection[hooks.Role],
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    on_start: Callable[[int], Awaitable[None]] | None = None,
) -> None:
    """Run until SIGTERM or Ctrl-C. `on_start` is given the port that is listened on."""
    use_fast_loop()
    _allow_many_sockets()
    stop_listening = None
    if "web" in roles:
        from xgen_web import server

        loop, web = server.loop, server.WebServer(host, port)
        web.start()
        port, stop_listening = web.listening_addresses[0][1], web.port.stopListening
    else:
        loop = asyncio.new_event_loop()
    gc.freeze()

    async def main() -> None:
        stop = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        services = [loop.create_task(_supervise(run)) for wanted, run in hooks.services if set(wanted) & set(roles)]
        if on_start:
            await on_start(port)
        await stop.wait()
        if stop_listening:
            stop_listening()
        await asyncio.gather(*(drain() for drain in hooks.drainers))
        for service in services:
            service.cancel()
        await asyncio.wait(services, timeout=CLOSE_SECONDS)

    asyncio.set_event_loop(loop)
    try:
        loop.run_until_complete(main())
    finally:
        loop.run_until_complete(close())


async def close() -> None:
    """Release what the apps hold, and see that a stuck thread cannot keep the process alive."""
    for closer in reversed(hooks.closers):
        try:
            await asyncio.wait_for(closer(), CLOSE_SECONDS)
        except Exception:
            logger.exception("%s did not close", closer.__qualname__)
    watchdog = threading.Timer(CLOSE_SECONDS, os._exit, [1])
    watchdog.daemon = True
    watchdog.start()


async def _supervise(service: hooks.Service) -> None:
    last = ""
    while True:
        try:
            return await service()
        except Exception as error:
            if repr(error) != last:  # an outage would otherwise fill the log
                logger.warning("%s failed, and is started again: %r", service.__qualname__, error, exc_info=not last)
            last = repr(error)
            await asyncio.sleep(RESTART_SECONDS)


def _allow_many_sockets() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65_536)), hard))
