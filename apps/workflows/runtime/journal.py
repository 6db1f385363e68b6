"""A held run's steps on their way to the database, and its events, which follow the steps that they tell of."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from apps.common import exact_json
from apps.workflows.engine.records import StepRecord
from apps.workflows.runtime import statements
from apps.workflows.runtime.events import Event, transport
from apps.workflows.runtime.statements import Row
from apps.workflows.runtime.writer import Operation, writer

logger = logging.getLogger(__name__)

MAX_UNSAVED_STEPS = 2000


class Ending(NamedTuple):
    status: str = "running"
    outputs: str | None = None
    error: str | None = None
    dead_letter: bool = False
    due_at: float | None = None


def write_entries(entries: list[tuple[Row, list[Row]]]) -> Sequence[bool]:
    held = {tuple(row) for row in statements.execute(statements.ADVANCE, [run for run, _ in entries])}
    accepted = [tuple(run[:2]) in held for run, _ in entries]
    steps = [step for (_, steps), ok in zip(entries, accepted, strict=True) if ok for step in steps]
    statements.execute(statements.UPSERT_STEPS, steps)
    return accepted


def step_row(run_id: str, step: StepRecord) -> Row:
    return (
        *(run_id, step.number, step.node, step.path, step.attempt, step.type, step.status),
        *(step.started_at, step.ended_at, step.fingerprint, step.inputs, step.outputs),
        exact_json.dumps(step.details) if step.details else None,
    )


class Journal:
    def __init__(self, run_id: str, fence: int, seq: int) -> None:
        self.operation: Operation = write_entries
        self.run_id, self.fence, self.seq = run_id, fence, seq
        self.spent: Callable[[], tuple[int, Decimal]] = lambda: (0, Decimal(0))
        self.on_lost: Callable[[], None] = lambda: None
        self.lost = False
        self.has_progressed = False
        self._ending = Ending()
        self._ended_at = 0.0
        self._steps: dict[int, StepRecord] = {}
        self._events: list[Event] = []
        self._waiters: list[asyncio.Future[None]] = []
        self._dirty = False
        self._in_flight: tuple[int, list[asyncio.Future[None]]] | None = None

    @property
    def lagging(self) -> bool:
        return len(self._steps) > MAX_UNSAVED_STEPS

    @property
    def is_ending(self) -> bool:
        return self._ending.status != "running"

    def record(self, step: StepRecord) -> None:
        if not self.lost:
            self._steps[step.number] = step
            if not self._dirty:
                self._dirty = True
                writer.add(self, urgent=False)

    def emit(self, name: str, data: dict[str, Any]) -> None:
        if not self.lost:
            self.seq += 1
            self._events.append(Event(self.seq, name, data))
            if not (self._dirty or self._in_flight):
                self._publish(self.seq)

    async def commit(self) -> None:
        """If the lease is lost this never returns: `on_lost` cancels the run."""
        future = asyncio.get_running_loop().create_future()
        if self.lost:
            raise asyncio.CancelledError
        self._waiters.append(future)
        self._dirty = True
        writer.add(self, urgent=True)
        await future

    async def end(self, ending: Ending, at: float, event: str, data: dict[str, Any]) -> None:
        """Store the run's new status with its last steps, then tell of it."""
        self._ending, self._ended_at, self._dirty = ending, at, True
        self.emit(event, data)
        await self.commit()

    def lose(self) -> None:
        """Another worker has the run, or will: write and say nothing more."""
        if not self.lost:
            self.lost = True
            self._events.clear()
            self._steps.clear()
            self.on_lost()
            for waiter in (*self._waiters, *(self._in_flight[1] if self._in_flight else ())):
                waiter.cancel()

    def item(self) -> tuple[Row, list[Row]]:
        tokens, cost = self.spent()
        facts = (self.seq, tokens, str(cost), self.has_progressed, self._ended_at or time.time())
        steps, self._in_flight = self._steps, (self.seq, self._waiters)
        self._steps, self._waiters, self._dirty = {}, [], False
        run = (self.run_id, -1 if self.lost else self.fence, *facts, *self._ending)
        return run, [step_row(self.run_id, step) for step in steps.values()]

    def settle(self, result: Any, error: Exception | None) -> None:
        assert self._in_flight
        if error:
            logger.error("The steps of run %s could not be saved", self.run_id, exc_info=error)
        if not result:
            self.lose()
        (seq, waiters), self._in_flight = self._in_flight, None
        self._publish(seq if self._dirty else self.seq)
        for waiter in waiters:
            if not waiter.done():
                waiter.set_result(None)

    def _publish(self, up_to: int) -> None:
        count = len(self._events) - (self.seq - up_to)
        if count > 0:
            events, self._events = self._events[:count], self._events[count:]
            transport().publish(self.run_id, events, resting=self.is_ending and not self._events)
