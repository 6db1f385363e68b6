"""Helper processes, for work that would hold the interpreter's lock or might crash."""

import asyncio
import ctypes
import os
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from subprocess import PIPE

_PACKAGE_ROOT = Path(__file__).resolve().parents[2]
_PR_SET_PDEATHSIG = 1


async def start(module: str, *arguments: str | Path) -> asyncio.subprocess.Process:
    """Run `python -m module`, with pipes to its standard input and output. Ctrl-C goes to the parent alone."""
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", module, *arguments),
        stdin=PIPE,
        stdout=PIPE,
        cwd=_PACKAGE_ROOT,
        limit=2**31,
        start_new_session=True,
    )


@asynccontextmanager
async def running(module: str, *arguments: str | Path) -> AsyncIterator[asyncio.subprocess.Process]:
    process = await start(module, *arguments)
    try:
        yield process
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
        await process.wait()


def die_with_parent() -> None:
    """Have Linux end this process with its parent. Elsewhere it ends with its task, or when its pipes close."""
    parent = os.getppid()
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        sys.exit()
