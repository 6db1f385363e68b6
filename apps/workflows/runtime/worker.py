"""Taking runs, keeping their leases, and handing them over."""

import asyncio
import contextlib
import logging
import os
import socket
import time
from collections.abc import AsyncIterator, Sequence
from contextvars import ContextVar

from django.conf import settings

from apps.common import signals
from apps.common.db import db
from apps.common.errors import TransientError, XgenError
from apps.common.hooks import spawn
from apps.workflows.engine.execution import Outcome
from apps.workflows.engine.records import UNFINISHED, StepRecord
from apps.workflows.engine.state import Stop
from apps.workflows.models import Run
from apps.workflows.runtime import statements
from apps.workflows.runtime.holding import Claim, HeldRun, patiently
from apps.workflows.runtime.statements import Row
from apps.workflows.runtime.views import records_of, steps_of
from apps.workflows.runtime.writer import writer

logger = logging.getLogger(__name__)

WORKER_ID = f"{socket.gethostname()[:60]}:{os.getpid()}:{os.urandom(3).hex()}"
MAX_CRASHES = 3

current_run: ContextVar[str | None] = ContextVar("current_run", default=None)


class DeadLetter(Exception):
    """Makes Dramatiq reject the message, which moves it to the dead-letter queue."""


def claim_runs(run_ids: list[str]) -> Sequence[Claim | None]:
    now = time.time()
    rows = [(run_id, WORKER_ID, now, now + settings.LEASE_SECONDS) for run_id in dict.fromkeys(run_ids)]
    claims = {row[0]: Claim(*row) for row in statements.execute(statements.CLAIM, rows)}
    return [claims.pop(run_id, None) for run_id in run_ids]


def renew_leases(groups: list[list[Row]]) -> Sequence[list[Row]]:
    lease_end = time.time() + settings.LEASE_SECONDS
    return [statements.execute(statements.RENEW, [(*lease, lease_end) for lease in leases]) for leases in groups]


class Quarantine:
    """Finds the one run that kills workers. A run on its last delivery shares this worker with no other suspect,
    so a crash then is its own."""

    def __init__(self) -> None:
        self._changed = asyncio.Condition()
        self._inside: set[HeldRun] = set()

    @contextlib.asynccontextmanager
    async def admit(self, run: HeldRun) -> AsyncIterator[None]:
        async with self._changed:
            while not (run.stopping or self._has_room_for(run)):
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), 1)
            self._inside.add(run)
        try:
            yield
        finally:
            self._inside.discard(run)
            async with self._changed:
                self._changed.notify_all()

    def _has_room_for(self, run: HeldRun) -> bool:
        suspects = [other for other in self._inside if not other.has_progressed]
        return not suspects or all(suspect.claim.crashes < MAX_CRASHES - 1 for suspect in (run, *suspects))


class Worker:
    def __init__(self) -> None:
        self.held: dict[HeldRun, asyncio.Task[None]] = {}
        self.draining = False
        self._slots = {
            "interactive": asyncio.Semaphore(settings.WORKER_SLOTS),
            "batch": asyncio.Semaphore(settings.BATCH_SLOTS),
            "local": asyncio.Semaphore(settings.WORKER_SLOTS),
        }
        self._quarantine = Quarantine()

    async def take(self, run_id: str, lane: str) -> asyncio.Task[None] | None:
        """Wait for a slot, claim the run and start it. From then on the lease, not the message, keeps it safe."""
        slots, claim = self._slots[lane], None
        await slots.acquire()
        try:
            if not self.draining:
                claim = await writer.write(claim_runs, run_id)
        except TransientError:
            pass  # it is still queued, and the sweeper will send it again
        finally:
            if claim is None:
                slots.release()
        if claim is None:
            return None
        run = HeldRun(claim)
        if self.draining:
            run.stop(Stop.HAND_OVER)
        task = self.held[run] = spawn(self._hold(run, slots))
        if claim.crashes >= MAX_CRASHES:
            raise DeadLetter(run_id)
        return task

    async def _hold(self, run: HeldRun, slots: asyncio.Semaphore) -> None:
        current_run.set(run.run_id)
        try:
            if run.claim.crashes >= MAX_CRASHES:
                await _give_up(run)
            elif run.claim.crashes:
                async with self._quarantine.admit(run):
                    await run.run()
            else:
                await run.run()
        finally:
            del self.held[run]
            slots.release()

    async def keep_leases(self) -> None:
        while True:
            await asyncio.sleep(settings.LEASE_SECONDS / 4)
            with contextlib.suppress(TransientError):
                await self.renew(list(self.held))

    async def renew(self, runs: list[HeldRun]) -> None:
        """Extend their leases, and learn of cancels and decisions."""
        if not runs:
            return
        # A run that this process took again after losing it is held twice for a moment; only the newer counts.
        newest = {run.run_id: run for run in sorted(runs, key=lambda run: run.fence)}
        rows = await writer.write(renew_leases, [(run.run_id, run.fence) for run in newest.values()])
        renewed = {newest[run_id]: flags for run_id, *flags in rows}
        for run in runs:
            if run not in renewed:
                if not run.is_ending:
                    run.lose()
            elif renewed[run][0]:
                run.stop(Stop.CANCEL)
            elif renewed[run][1] and run.state:
                run.state.poke()

    async def drain(self) -> None:
        """Let calls in flight finish for a while, and put every run back in the queue."""
        self.draining = True
        if self.held:
            logger.warning("Handing over %d runs once their calls in flight have finished", len(self.held))
        for run in self.held:
            run.stop(Stop.HAND_OVER)
        if self.held:
            await asyncio.wait(self.held.values(), timeout=settings.DRAIN_SECONDS)
        for run in self.held:
            if run.state:
                run.state.abort_calls()
        if self.held:
            await asyncio.wait(self.held.values(), timeout=5)


async def _give_up(run: HeldRun) -> None:
    """Fail a run that keeps killing its workers, at the step that it was in."""
    error = XgenError(
        f"The worker died {MAX_CRASHES} times at this step, perhaps for lack of memory. Replay or discard the run.",
        ko=f"이 단계에서 워커가 {MAX_CRASHES}번 중단되었습니다. 메모리 부족일 수 있습니다. 재시도하거나 폐기하세요.",
        code="run.crashed",
    )
    steps: list[StepRecord] = await patiently(db, records_of, steps_of(run.run_id).filter(status__in=UNFINISHED))
    spent = await patiently(db, Run.objects.values_list("tokens", "cost").filter(pk=run.run_id).first)
    run.spent = lambda: spent
    culprit = next((step for step in reversed(steps) if step.status == "running"), None)
    for step in steps:
        if culprit and step is culprit:
            step.fail(error)
        else:
            step.abandon()
        run.record(step)
    await run.finish(Outcome("failed", error=error.as_dict()), dead_letter=True)


worker = Worker()


@signals.receiver("run")
def _look_again(run_id: str) -> None:
    if runs := [run for run in worker.held if run.run_id == run_id]:
        spawn(worker.renew(runs))
