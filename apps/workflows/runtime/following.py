"""A run's events for one client: in order, with no gap and no repeat, or else from a snapshot."""

import asyncio
import time
from collections.abc import AsyncGenerator, Mapping, Sequence
from itertools import islice
from typing import Any

from apps.common.db import db
from apps.common.errors import TransientError
from apps.workflows.models import Run
from apps.workflows.runtime.events import Event, Watch, transport, watches
from apps.workflows.runtime.views import load_run, records_of, run_row, run_view, steps_of

KEEPALIVE_SECONDS = 15
IN_TRANSIT_SECONDS = 0.3  # an event is published just after its row is written
SILENCE_SECONDS = 2


async def follow(run_id: str, cursor: str | None = None) -> AsyncGenerator[list[Event], None]:
    """Yield events in batches until `done`. An empty batch is a chance to keep the connection alive, or to end it."""
    with Watch(run_id) as watch:
        row = await db(run_row, run_id)
        pending = await transport().backlog(run_id)
        watch.stored_seq, ended = row["event_seq"], row["status"] in Run.FINAL
        position = int(cursor) if cursor and cursor.isascii() and cursor.isdigit() and len(cursor) < 19 else None
        if ended and position == watch.stored_seq:
            return
        if position is not None and position > max(watch.stored_seq, pending[-1].seq if pending else 0):
            position = None
        batch: list[Event] = []
        if position is None:
            untold = pending[0].seq == 1 if pending else watch.stored_seq == 0
            batch = [_beginning(row)] if untold else await _snapshot(run_id, 0)
            position = batch[-1].seq
        while True:
            position = await _extend(batch, pending, position, run_id)
            if batch:
                yield await _complete(batch)
                if batch[-1].name == "done":
                    return
            behind = watch.stored_seq > position
            pending, batch = await watch.take(IN_TRANSIT_SECONDS if behind else KEEPALIVE_SECONDS), []
            if behind and not pending:
                batch = await _snapshot(run_id, position)
                position = batch[-1].seq
            elif not pending:
                yield []


async def _extend(batch: list[Event], pending: Sequence[Event], position: int, run_id: str) -> int:
    """Add the events that follow `position`, bridging any gap, and return the new position."""
    for event in pending:
        if batch and batch[-1].name == "done":
            break
        if event.seq > position + 1:
            batch += await _snapshot(run_id, event.seq - 1)
            position = batch[-1].seq
        if event.seq == position + 1 and not (batch and batch[-1].name == "done"):
            batch.append(event)
            position = event.seq
    return position


def _beginning(row: Mapping[str, Any]) -> Event:
    """The run before its first event, for a client that will hear them all."""
    fixed = {name: row[name] for name in ("id", "workflow_id", "version_id", "trigger", "options", "created_at")}
    return Event(0, "snapshot", {"run": run_view({**fixed, "status": "queued"}), "steps": []})


async def _snapshot(run_id: str, at_least: int) -> list[Event]:
    def read() -> list[Event]:
        # The run first: its steps are then at least as new as its cursor.
        row = run_row(run_id)
        steps = [step.stage() for step in records_of(steps_of(run_id).filter(path=""), longest=0)]
        snapshot, seq = {"run": run_view(row), "steps": steps}, row["event_seq"]
        if row["status"] in Run.FINAL:
            return [Event(seq - 1, "snapshot", snapshot), Event(seq, "done", run_view(row))]
        return [Event(max(seq, at_least), "snapshot", snapshot)]

    return await db(read)


async def _complete(batch: list[Event]) -> list[Event]:
    last = batch[-1]
    return [*batch[:-1], last._replace(data=await _ended_run(last))] if last.name == "done" else batch


async def _ended_run(done: Event) -> dict[str, Any]:
    """Large outputs are left out of the event, and read from the row."""
    return done.data if "outputs" in done.data else await db(load_run, done.data["id"])


async def until_ended(watch: Watch, seconds: float) -> dict[str, Any]:
    """The watched run once it has ended, or as it is when the time is up."""
    deadline = time.monotonic() + seconds
    while not watch.ended and (left := deadline - time.monotonic()) > 0:
        events = await watch.take(left)
        if events and events[-1].name == "done":
            return await _ended_run(events[-1])
    return await db(load_run, watch.run_id)


async def wait_for_run(run_id: str, seconds: float) -> dict[str, Any]:
    with Watch(run_id) as watch:
        run = await db(load_run, run_id)
        return run if run["status"] in Run.FINAL or seconds <= 0 else await until_ended(watch, seconds)


async def mind_silent_watches() -> None:
    """Events can be lost, as when Redis is down. One query for all silent runs tells their clients to catch up."""

    def progress(run_ids: list[str]) -> list[tuple[str, int, str]]:
        ids, found = iter(run_ids), list[Any]()
        while chunk := list(islice(ids, 500)):
            found += Run.objects.filter(pk__in=chunk).values_list("id", "event_seq", "status")
        return found

    while True:
        await asyncio.sleep(SILENCE_SECONDS)
        since = time.monotonic() - SILENCE_SECONDS
        silent = [run_id for run_id, group in watches.items() if any(watch.heard_at < since for watch in group)]
        try:
            rows = await db(progress, silent) if silent else []
        except TransientError:
            continue
        for run_id, seq, status in rows:
            for watch in watches.get(run_id, ()):
                if seq > watch.stored_seq or status in Run.FINAL:
                    watch.stored_seq, watch.ended = seq, status in Run.FINAL
                    watch.wake()
