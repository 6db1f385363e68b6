"""The stdio transport. The SDK's own leaves grandchildren behind, reads lines of any length, and drops stderr."""

import asyncio
import contextlib
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

import anyio
from mcp.client.stdio import get_default_environment
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from apps.common.hooks import spawn

KEEPER = str(Path(__file__).with_name("keeper.py"))
MAX_MESSAGE_BYTES = 64 * 2**20
RUBBISH_SECONDS = 2  # some servers log to stdout, so a stray line is forgiven if a message follows soon
EXIT_SECONDS = 1
STDERR_BYTES = 8192


class ServerProcess:
    """`awaited` says whether a call is waiting. `ended` is told why the server can no longer be used."""

    def __init__(self, awaited: Callable[[], bool], ended: Callable[[str], None]) -> None:
        self.awaited, self.ended = awaited, ended
        self.folder = Path(tempfile.mkdtemp(prefix="xgen-mcp-"))
        self.stderr = b""

    @contextlib.asynccontextmanager
    async def streams(self, command: list[str], variables: dict[str, str]) -> AsyncIterator[tuple[Any, Any]]:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", KEEPER, str(os.getpid()), str(self.folder), *command),
            env={**get_default_environment(), "TMPDIR": str(self.folder), **variables},
            cwd=self.folder,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            limit=MAX_MESSAGE_BYTES,
            start_new_session=True,
        )
        deliver, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, pending = anyio.create_memory_object_stream[SessionMessage]()
        errors = spawn(self._keep_stderr(process))
        pumps = [spawn(self._read(process, deliver, errors)), spawn(self._write(process, pending))]
        try:
            yield incoming, outgoing
        finally:
            for pump in pumps:
                pump.cancel()
            for stream in (deliver, incoming, outgoing, pending):
                stream.close()
            with anyio.CancelScope(shield=True):
                await _stop(process)

    async def _keep_stderr(self, process: Any) -> None:
        while chunk := await process.stderr.read(2**16):
            self.stderr = (self.stderr + chunk)[-STDERR_BYTES:]

    async def _write(self, process: Any, pending: Any) -> None:
        with contextlib.suppress(OSError, RuntimeError):  # it has gone, which the reader reports
            async for item in pending:
                process.stdin.write(item.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")
                await process.stdin.drain()

    async def _read(self, process: Any, deliver: Any, errors: asyncio.Task[None]) -> None:
        rubbish = b""
        with deliver, contextlib.suppress(anyio.BrokenResourceError):
            try:
                async with asyncio.timeout(None) as patience:
                    while line := await process.stdout.readline():
                        if message := _parse(line):
                            patience.reschedule(None)
                            await deliver.send(message)
                        elif line.strip() and patience.when() is None and self.awaited():
                            rubbish = line[:STDERR_BYTES]
                            patience.reschedule(asyncio.get_running_loop().time() + RUBBISH_SECONDS)
            except TimeoutError:
                self.ended(f"it wrote something that is not MCP: {rubbish.decode(errors='replace').strip()}")
            except ValueError:
                self.ended(f"it wrote a message of more than {MAX_MESSAGE_BYTES // 2**20} MB")
            else:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(asyncio.gather(process.wait(), asyncio.shield(errors)), 3 * EXIT_SECONDS)
                last_words = " | ".join(self.stderr.decode(errors="replace").strip().splitlines()[-3:])
                how = "closed its output" if process.returncode is None else f"exited with code {process.returncode}"
                self.ended(f"it {how}: {last_words}" if last_words else f"it {how}")


def _parse(line: bytes) -> SessionMessage | None:
    try:
        return SessionMessage(jsonrpc_message_adapter.validate_json(line, by_name=False))
    except ValueError:
        return None


async def _stop(process: Any) -> None:
    process.stdin.close()
    try:
        await asyncio.wait_for(_drain(process), EXIT_SECONDS)
    except TimeoutError:
        with contextlib.suppress(ProcessLookupError):
            process.terminate()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(_drain(process), 10)


async def _drain(process: Any) -> None:
    await asyncio.sleep(0)  # lets the cancelled reader go
    while await process.stdout.read(2**16):
        pass
    await process.wait()
