"""One run while this process holds its lease: the engine's host."""

import asyncio
import time
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from apps.accounts.access import user_by_id
from apps.common import exact_json
from apps.common.db import db
from apps.common.errors import Problems, TransientError, UserError
from apps.common.recent import recent
from apps.workflows.engine.execution import Outcome, execute
from apps.workflows.engine.expressions.functions.dates import DEFAULT_ZONE, run_due_at, run_zone
from apps.workflows.engine.host import Briefing, Frame, Question
from apps.workflows.engine.inputs import check_inputs
from apps.workflows.engine.state import RunState, Stop
from apps.workflows.models import Run
from apps.workflows.runtime import approvals
from apps.workflows.runtime.broker import nudge
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.runtime.journal import Ending, Journal
from apps.workflows.runtime.plans import Target, published_target, target_of
from apps.workflows.runtime.reuse import adopt_blobs, reusable_steps
from apps.workflows.runtime.views import records_of, run_view, steps_of
from apps.workflows.runtime.visibility import may_edit
from apps.workflows.sdk import Decision
from apps.workflows.sdk.handles import handle_ids

SLICE_SECONDS = 0.005  # how long one run may keep the event loop
WAKE_EARLY_SECONDS = 1.0  # the sweeper is coarse, so the last of a wait is spent on a worker
MAX_OUTPUTS_IN_EVENT = 256_000


class Claim(NamedTuple):
    """What `statements.CLAIM` returns."""

    id: str
    workflow_id: str
    version_id: str
    caller_id: int
    trigger: str
    lane: str
    inputs: str
    options: str
    created_at: float
    started_at: float
    fence: int
    event_seq: int
    crashes: int
    cancel_requested: bool


class HeldRun(Journal):
    def __init__(self, claim: Claim) -> None:
        super().__init__(claim.id, claim.fence, claim.event_seq)
        self.claim = claim
        self.options: dict[str, Any] = exact_json.loads(claim.options)
        self.state: RunState | None = None
        self.stopping: Stop | None = Stop.CANCEL if claim.cancel_requested else None
        self.on_lost = lambda: self.stop(Stop.CANCEL)
        self._slice_ends = 0.0

    def stop(self, reason: Stop) -> None:
        if self.stopping is not Stop.CANCEL:
            self.stopping = reason
        if self.state:
            self.state.stop(reason)

    async def run(self) -> None:
        self.emit("stage", {"node": None, "status": "running"})
        try:
            target = await patiently(recent, target_of, self.claim.version_id)
            self.state = state = RunState(await self._briefing(target), self)
            self.spent = lambda: (state.tokens, state.cost)
            state.stopping = self.stopping
            if target.plan.problems and not self.options.get("until"):
                raise Problems(target.plan.problems)
        except UserError as error:
            return await self.finish(Outcome("failed", error=error.as_dict()))
        user_id = target.principal_id(self.claim.caller_id)
        inputs = exact_json.loads(self.claim.inputs)
        frame = Frame(target.plan, target.version_id, inputs, user_id, StoredFiles(user_id, self.run_id))
        self._slice_ends = time.monotonic() + SLICE_SECONDS
        run_zone.set(self.options.get("zone", DEFAULT_ZONE))
        run_due_at.set(float(self.options.get("due_at", 0)) or None)
        await self.finish(await execute(state, frame))

    async def _briefing(self, target: Target) -> Briefing:
        options, settings = self.options, target.plan.document.settings
        briefing = Briefing(
            run_id=self.run_id,
            caller_id=self.claim.caller_id,
            interaction_id=options.get("interaction_id", self.run_id),
            token_budget=options.get("token_budget", settings.token_budget),
            cost_budget=options.get("cost_budget", settings.cost_budget),
            tokens_before=options.get("tokens_before", 0),
            cost_before=Decimal(options.get("cost_before", 0)),
            resuming="resumed_from" in options,
            pins=options.get("pins", {}),
            force=options.get("force", ()),
            until=options.get("until"),
            careful=self.claim.crashes > 0,
        )
        if self.fence > 1:
            briefing.earlier = await patiently(db, records_of, steps_of(self.run_id))
        if sources := options.get("reuse"):
            briefing.reusable = await patiently(db, reusable_steps, sources, briefing.resuming)
        return briefing

    async def finish(self, outcome: Outcome, *, dead_letter: bool = False) -> None:
        now = time.time()
        if outcome.status not in Run.FINAL:
            due_at = now if outcome.status == "queued" else outcome.wake_at and outcome.wake_at - WAKE_EARLY_SECONDS
            stage = {"node": None, "status": outcome.status}
            await self.end(Ending(outcome.status, due_at=due_at), now, "stage", stage)
            return nudge(self.run_id, self.claim.lane) if outcome.status == "queued" else None
        outputs, error = (None if part is None else exact_json.dumps(part) for part in (outcome.outputs, outcome.error))
        tokens, cost = self.spent()
        ended = {"options": self.options, "tokens": tokens, "cost": cost, "ended_at": now, "dead_letter": dead_letter}
        done = run_view(self.claim._asdict() | vars(outcome) | ended)
        if outputs and len(outputs) > MAX_OUTPUTS_IN_EVENT:
            del done["outputs"]
        await self.end(Ending(outcome.status, outputs, error, dead_letter), now, "done", done)

    # What the engine asks of its host, beside the journal's methods

    async def breathe(self) -> None:
        if self.lagging:
            await self.commit()
        elif time.monotonic() > self._slice_ends:
            await asyncio.sleep(0)
            self._slice_ends = time.monotonic() + SLICE_SECONDS

    def progressed(self) -> None:
        self.has_progressed = True

    async def adopt(self, blob_ids: list[str]) -> None:
        await patiently(db, adopt_blobs, self.run_id, self.options, blob_ids)

    async def called(self, caller: Frame, workflow_id: str, version_id: str | None, inputs: Mapping[str, Any]) -> Frame:
        target, private = await patiently(recent, _callee, caller.user_id, workflow_id, version_id)
        if target.plan.problems:
            raise Problems(target.plan.problems)
        files = StoredFiles(target.author_id, self.run_id)
        checked = await check_inputs(target.inputs, exact_json.plain(inputs), caller.files, files)
        return Frame(
            target.plan,
            target.version_id,
            checked,
            target.author_id,
            files,
            caller.depth + 1,
            caller.private or private,
        )

    async def answer(self, question: Question, frame: Frame) -> Decision | None:
        for blob_id in set(handle_ids(question.details)):
            await frame.files.describe(blob_id)  # approvers may open these, so the run must be allowed to
        return await patiently(db, approvals.answer, self.run_id, self.claim.caller_id, question)


async def patiently(call: Any, *arguments: Any) -> Any:
    """A run outwaits a database that is restarting."""
    while True:
        try:
            return await call(*arguments)
        except TransientError:
            await asyncio.sleep(0.5)


def _callee(user_id: int, workflow_id: str, version_id: str | None) -> tuple[Target, bool]:
    target = target_of(version_id) if version_id else published_target(user_id, workflow_id)
    return target, not may_edit(user_by_id(user_id), workflow_id)
