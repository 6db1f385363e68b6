"""LangGraph's own checkpointer, on the installation's kind of database. Importing this is slow."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import langsmith
from django.conf import settings
from django.db import connection
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from apps.common.db import database_down
from apps.common.hooks import on_close

if settings.DATABASE_URL:
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
    from psycopg import AsyncConnection, OperationalError
    from psycopg_pool import AsyncConnectionPool
else:
    from sqlite3 import OperationalError  # type: ignore[assignment]

    import aiosqlite
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

# LangChain would send every conversation to its makers' service if the environment asked it to.
langsmith.configure(enabled=False)

SETUP_LOCK = 0x58474E41
PLAIN_DATA = JsonPlusSerializer(allowed_msgpack_modules=None)

_opening = asyncio.Lock()
_resources = AsyncExitStack()
_saver: BaseCheckpointSaver[Any] | None = None


@asynccontextmanager
async def checkpointer() -> AsyncIterator[BaseCheckpointSaver[Any]]:
    global _saver
    try:
        async with _opening:
            if _saver is None:
                _saver = await (_postgres() if settings.DATABASE_URL else _sqlite())
        yield _saver
    except OperationalError as error:
        raise database_down() from error


async def _sqlite() -> BaseCheckpointSaver[Any]:
    # A file of its own, so that its writes never hold up those of runs.
    database = await _resources.enter_async_context(
        aiosqlite.connect(settings.XGEN_HOME / "agents.sqlite3", timeout=30)
    )
    await database.execute("PRAGMA synchronous=NORMAL")
    saver = AsyncSqliteSaver(database, serde=PLAIN_DATA)
    await saver.setup()  # deleting a thread does not make the tables, as its other methods do
    return saver


async def _postgres() -> BaseCheckpointSaver[Any]:
    options: dict[str, Any] = connection.get_connection_params() | {"autocommit": True}
    for djangos in ("cursor_factory", "context"):
        options.pop(djangos, None)
    async with await AsyncConnection.connect(**options) as alone:
        # Waiting inside Postgres would deadlock with the holder's CREATE INDEX CONCURRENTLY.
        while await (await alone.execute("SELECT pg_try_advisory_lock(%s)", [SETUP_LOCK])).fetchone() != (True,):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        await AsyncPostgresSaver(alone).setup()
    pool: Any = AsyncConnectionPool(
        kwargs=options, min_size=0, max_size=4, timeout=10, open=False, check=AsyncConnectionPool.check_connection
    )
    return AsyncPostgresSaver(await _resources.enter_async_context(pool), serde=PLAIN_DATA)


@on_close
async def close() -> None:
    global _saver
    _saver = None
    await _resources.aclose()
