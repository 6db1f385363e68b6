"""Table work from async code: off the event loop, a few jobs at a time, and stopped when its task is cancelled."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from django.conf import settings

from apps.common.errors import XgenError
from apps.tables import parquet
from apps.tables.failures import explain
from apps.tables.relation import Relation
from apps.tables.sandbox import Sandbox
from apps.workflows.sdk import File, Files, Table

T = TypeVar("T")
PARQUET = "application/vnd.apache.parquet"

_threads = ThreadPoolExecutor(settings.TABLE_SLOTS * 2 + 2, thread_name_prefix="tables")
_idle: list[Sandbox] = []
_slots: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[bool, asyncio.Semaphore]] = WeakKeyDictionary()


class Session:
    def __init__(self, files: Files, box: Sandbox) -> None:
        self.files = files
        self.box = box
        self.reusable = True

    async def run(self, function: Callable[..., T], *args: Any) -> T:
        """Call `function(sandbox, *args)` on a thread."""
        future = asyncio.get_running_loop().run_in_executor(_threads, function, self.box, *args)
        try:
            return await asyncio.shield(future)
        except asyncio.CancelledError:
            self.reusable = False
            # An interrupt that falls between two statements is lost, so repeat it.
            while not future.done():
                self.box.stop()
                await asyncio.wait([future], timeout=0.02)
            future.exception()
            raise
        except XgenError:
            raise
        except Exception as error:
            self.reusable = False
            raise explain(error, self.box.folder) or error from error.__cause__

    async def open(self, table: Table | str) -> Relation:
        return await self.run(parquet.open_file, await self.files.path(table))

    async def fetch(self, sql: str, values: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        return await self.run(Sandbox.fetch, sql, values)

    async def rows(self, sql: str, values: Sequence[Any] = ()) -> list[dict[str, Any]]:
        return await self.run(parquet.plain_rows, sql, values)

    async def save(self, sql: str, values: Sequence[Any] = ()) -> Table:
        """Store a query's result."""
        return await self.store(await self.run(parquet.write, sql, values))

    async def store(self, made: Relation) -> Table:
        summary = await self.run(parquet.summarise, made)
        file = await self.keep(made.path, "table.parquet", PARQUET)
        return Table(id=file.id, **summary)

    async def keep(self, path: Path, name: str, content_type: str) -> File:
        """Store a file from the sandbox's folder, which no longer has it afterwards."""
        with self.files.scratch() as folder:
            moved = await self.run(lambda _: shutil.move(path, folder / path.name))
            return await self.files.save(Path(moved), name, content_type)


@asynccontextmanager
async def session(files: Files, *, interactive: bool = False) -> AsyncIterator[Session]:
    """A sandbox to oneself. `interactive` work has its own slots, so that a grid's page never waits behind runs."""
    loop = asyncio.get_running_loop()
    if loop not in _slots:
        _slots[loop] = {kind: asyncio.Semaphore(settings.TABLE_SLOTS) for kind in (False, True)}
    async with _slots[loop][interactive]:
        current = Session(files, _idle.pop() if _idle else await loop.run_in_executor(_threads, Sandbox))
        try:
            yield current
        finally:
            if current.reusable:
                await asyncio.shield(loop.run_in_executor(_threads, _reuse, current.box))
            else:
                _threads.submit(_replace, current.box)


def _reuse(box: Sandbox) -> None:
    box.reset()
    _idle.append(box)


def _replace(box: Sandbox) -> None:
    box.close()
    if not _idle:
        _idle.append(Sandbox())
