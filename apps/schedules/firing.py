"""Turning decided slots into runs. A slot names its run, so submitting it again finds the same one."""

import asyncio
import logging

from apps.common.db import db
from apps.common.errors import UserError
from apps.schedules import alerts
from apps.schedules.models import Slot
from apps.schedules.slots import BATCH, record_outcomes
from apps.workflows.runtime.submission import start_run

logger = logging.getLogger(__name__)


def starting_slots() -> list[Slot]:
    starting = Slot.objects.filter(state=Slot.State.STARTING)
    timings = (f"schedule__task__{name}" for name in ("crontab", "interval", "clocked"))
    return list(starting.select_related("caller", *timings).order_by("at")[:BATCH])


async def fire(slots: list[Slot]) -> bool:
    """Submit the slots together, so that they share a commit. False if any must be tried again."""
    outcomes = await asyncio.gather(*map(_submit, slots), return_exceptions=True)
    await db(record_outcomes, [slot for slot, error in zip(slots, outcomes, strict=True) if error is None])
    if error := next(filter(None, outcomes), None):
        logger.warning("A scheduled run did not start, and will be tried again", exc_info=error)
    return error is None


async def _submit(slot: Slot) -> None:
    schedule, key = slot.schedule, f"slot:{slot.schedule_id}:{slot.at}"
    assert slot.caller is not None
    try:
        zone = schedule.timing.zone.key
        run = await start_run(
            slot.caller,
            schedule.workflow_id,
            schedule.inputs,
            trigger="schedule",
            idempotency_key=key,
            zone=zone,
            due_at=slot.at,
        )
    except UserError as error:
        if error.code == "run.key_reused":  # it did start, and the inputs were edited before that was recorded
            slot.state = Slot.State.STARTED
            return
        await db(alerts.raise_for_slot, key, schedule.workflow_id, error)
        slot.state, slot.reason = Slot.State.FAILED, error.as_dict()
    else:
        slot.state, slot.run = Slot.State.STARTED, run["id"]
