"""Group commit: whatever all the runs of a process want written while one commit is under way shares the next."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Protocol

from django.db import connection, transaction

from apps.common.db import CONNECTION_ERRORS, database_down
from apps.common.hooks import spawn

logger = logging.getLogger(__name__)

LINGER_SECONDS = 0.002  # how long a write that nobody waits for may wait for company
RETRY_SECONDS = 0.25
PATIENCE = 12  # retries before a caller is told that the database is down

# Writes a batch of one kind inside the transaction, and returns one result for each item.
Operation = Callable[[list[Any]], Sequence[Any]]


class Write(Protocol):
    @property
    def operation(self) -> Operation: ...

    def item(self) -> Any:
        """What to write, taken on the event loop just before the commit."""

    def settle(self, result: Any, error: Exception | None) -> None: ...


@dataclass(eq=False)
class _Awaited:
    operation: Operation
    value: Any
    future: asyncio.Future[Any]

    def item(self) -> Any:
        return self.value

    def settle(self, result: Any, error: Exception | None) -> None:
        if self.future.done():
            return
        if error:
            self.future.set_exception(error)
        else:
            self.future.set_result(result)


class Writer:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._pending: dict[Write, None] = {}
        self._flushing = False
        self._timer: asyncio.TimerHandle | None = None

    async def write(self, operation: Operation, value: Any) -> Any:
        """Return the operation's result for this value once it is committed."""
        future = asyncio.get_running_loop().create_future()
        self.add(_Awaited(operation, value, future), urgent=True)
        return await future

    def add(self, write: Write, *, urgent: bool) -> None:
        self._pending[write] = None
        if self._flushing:
            return
        if urgent:
            self._start()
        elif self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(LINGER_SECONDS, self._start)

    def _start(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._flushing = None, True
        spawn(self._flush())

    async def _flush(self) -> None:
        try:
            while self._pending:
                writes, self._pending, batch = self._pending, {}, []
                for write in writes:
                    try:
                        batch.append((write, write.item()))
                    except Exception as error:
                        write.settle(None, error)
                await self._commit(batch)
        finally:
            self._flushing = False

    async def _commit(self, batch: list[tuple[Write, Any]]) -> None:
        failures = 0
        while batch:
            try:
                results = await asyncio.get_running_loop().run_in_executor(self._thread, _transaction, batch)
            except CONNECTION_ERRORS as error:
                if (failures := failures + 1) == 1:
                    logger.warning("Runs cannot be saved, and wait for the database: %s", error)
                if failures >= PATIENCE:
                    batch = self._give_up_awaited(batch)
                await asyncio.sleep(RETRY_SECONDS)
                continue
            except Exception as error:
                return await self._isolate(batch, error)
            for write, result in results:
                write.settle(result, None)
            return None

    async def _isolate(self, batch: list[tuple[Write, Any]], error: Exception) -> None:
        """One bad write must not fail the others."""
        if len(batch) == 1:
            return batch[0][0].settle(None, error)
        await self._commit(batch[: len(batch) // 2])
        await self._commit(batch[len(batch) // 2 :])

    def _give_up_awaited(self, batch: list[tuple[Write, Any]]) -> list[tuple[Write, Any]]:
        """Callers get an answer. Steps are kept for as long as it takes."""
        for write in (*dict(batch), *self._pending):
            if isinstance(write, _Awaited):
                self._pending.pop(write, None)
                write.settle(None, database_down())
        return [entry for entry in batch if not isinstance(entry[0], _Awaited)]


def _transaction(batch: list[tuple[Write, Any]]) -> list[tuple[Write, Any]]:
    groups: dict[Operation, dict[Write, Any]] = {}
    for write, item in batch:
        groups.setdefault(write.operation, {})[write] = item
    try:
        if connection.connection is None and connection.vendor == "postgresql":
            # A frozen worker must not keep its rows locked against the one that takes over.
            connection.cursor().execute("SET idle_in_transaction_session_timeout = '4s'")
        with transaction.atomic():
            return [
                pair
                for operation, items in groups.items()
                for pair in zip(items, operation(list(items.values())), strict=True)
            ]
    except Exception as error:
        lost = connection.connection is not None and not connection.is_usable()
        connection.close()
        if lost:
            raise CONNECTION_ERRORS[0](str(error)) from error
        raise


writer = Writer()
