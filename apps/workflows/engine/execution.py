"""One stay of a run on a worker, from its stored steps to an end, a long wait or a hand-over."""

import asyncio
import logging
import math
from dataclasses import dataclass
from typing import Any

from apps.common import exact_json
from apps.common.errors import XgenError
from apps.workflows.engine import records
from apps.workflows.engine.context import StepContext
from apps.workflows.engine.host import Frame
from apps.workflows.engine.plan import digest
from apps.workflows.engine.scope import Scope
from apps.workflows.engine.state import RunState, Stop

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    status: str
    outputs: dict[str, Any] | None = None
    error: dict[str, Any] | None = None
    wake_at: float | None = None


async def execute(state: RunState, frame: Frame) -> Outcome:
    """`state.stop` ends it early."""
    until = state.briefing.until
    nodes = frame.plan.up_to(until) if until else frame.plan.top
    scope = Scope(state, frame, nodes, StepContext, seed=digest(exact_json.dumps(frame.inputs)))
    try:
        outcome = await _outcome(state, scope)
    finally:
        if state.release_callbacks:
            await _release(state)
    if outcome.status not in ("waiting", "queued"):
        for step in list(state.open_steps.values()):
            step.abandon()
            state.save(step, announce=not step.path)
    return outcome


async def _outcome(state: RunState, scope: Scope) -> Outcome:
    try:
        if state.stopping is None:
            state.task = asyncio.create_task(scope.run())
            await state.task
            return Outcome("succeeded", outputs=scope.workflow_outputs())
    except XgenError as error:
        if state.stopping is not Stop.CANCEL:
            return Outcome("failed", error=error.as_dict())
    except asyncio.CancelledError:
        if state.stopping is None:
            raise
    except Exception as error:
        logger.exception("The engine failed")
        return Outcome("failed", error=state.redactor.error(records.internal(error)).as_dict())
    if state.stopping is Stop.PARK:
        return Outcome("waiting", wake_at=None if state.wake_at == math.inf else state.wake_at)
    return Outcome("cancelled" if state.stopping is Stop.CANCEL else "queued")


async def _release(state: RunState) -> None:
    for result in await asyncio.gather(
        *(close() for close in state.release_callbacks.values()), return_exceptions=True
    ):
        if isinstance(result, BaseException):
            logger.error("Something that a run held was not released", exc_info=result)
