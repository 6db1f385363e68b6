"""Where Qdrant is: at `QDRANT_URL`, or in a child process that starts on first use and again if it dies."""

import asyncio
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.utils.crypto import salted_hmac

from apps.common.errors import TransientError
from apps.common.hooks import on_close, spawn
from apps.search import processes

_child: asyncio.subprocess.Process | None = None
_starting: asyncio.Task[str] | None = None


def folder() -> Path:
    return settings.XGEN_HOME / "vectors"


def api_key() -> str:
    """All processes of an installation, `xgen vectors` included, work out the same key from its secret."""
    return settings.QDRANT_API_KEY or salted_hmac("xgen.vectors", "key", algorithm="sha256").hexdigest()


def is_started() -> bool:
    return bool(settings.QDRANT_URL) or _starting is not None


async def url(*, unless: str = "") -> str:
    """Pass an address that did not answer as `unless`, to have the child started again."""
    global _starting
    if settings.QDRANT_URL:
        return settings.QDRANT_URL
    if _starting is None or (_starting.done() and (_starting.exception() or _starting.result() == unless)):
        _starting = spawn(_start())
    return _starting.result() if _starting.done() else await asyncio.shield(_starting)


async def _start() -> str:
    global _child
    await _stop_child()
    _child = child = await processes.start("apps.search.edge.server", folder())
    assert child.stdin and child.stdout
    child.stdin.write(f"{api_key()}\n".encode())
    if address := (await child.stdout.readline()).decode().strip():
        return address
    raise TransientError(
        "The vector store did not start. The server's log says why.",
        ko="벡터 저장소를 시작하지 못했습니다. 서버 로그에서 원인을 확인하세요.",
        code="search.store_down",
    )


@on_close
async def _stop_child() -> None:
    if _child and _child.stdin and _child.returncode is None:
        _child.stdin.close()
        try:
            await asyncio.wait_for(_child.wait(), 5)
        except TimeoutError:
            with suppress(ProcessLookupError):
                _child.kill()
