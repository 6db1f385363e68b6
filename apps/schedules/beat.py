"""Celery beat, with no Celery worker and no Celery broker: each firing becomes a run on Dramatiq's queue."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from celery import Celery
from celery.beat import Service
from django.db import connection
from django.db.models import Min
from django_celery_beat.schedulers import DatabaseScheduler

from apps.common import signals
from apps.common.db import CONNECTION_ERRORS
from apps.common.errors import TransientError
from apps.schedules.firing import fire, starting_slots
from apps.schedules.models import Schedule, Slot
from apps.schedules.slots import claim_due, release_queued
from apps.schedules.status import Heartbeat

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
FIRING_SECONDS = 60

_thread = ThreadPoolExecutor(1, thread_name_prefix="beat")
_wake = threading.Event()
signals.receiver("schedules")(lambda _: _wake.set())


class WorkflowScheduler(DatabaseScheduler):
    """Asks the database what is due, instead of keeping a heap.

    The stock tick compares every entry for each one it fires, forgets the due time, and fires once per beat.
    """

    def __init__(self, *, submit: Callable[[list[Slot]], bool], heartbeat: Heartbeat, **options: Any) -> None:
        super().__init__(**{**options, "lazy": True}, Producer=object)
        self.submit, self.heartbeat = submit, heartbeat

    def tick(self, *_: Any) -> float:
        _wake.clear()
        try:
            pause = self._pass()
        except (*CONNECTION_ERRORS, TransientError, TimeoutError) as error:
            logger.warning("Beat will try again: %s", error)
            connection.close()
            pause = RETRY_SECONDS
        _wake.wait(pause)  # beat's own sleep could not be cut short by a new schedule or by shutting down
        return 0

    def _pass(self) -> float:
        self.heartbeat.show()
        claim_due(time.time())
        in_line = release_queued()
        if slots := starting_slots():
            return 0 if self.submit(slots) else RETRY_SECONDS
        longest = RETRY_SECONDS if in_line else self.max_interval
        soonest = Schedule.objects.aggregate(at=Min("next_at"))["at"]
        return longest if soonest is None else min(max(soonest - time.time(), 0.01), longest)

    def close(self) -> None:
        connection.close()


async def run_beat(heartbeat: Heartbeat) -> None:
    loop = asyncio.get_running_loop()

    def submit(slots: list[Slot]) -> bool:
        return asyncio.run_coroutine_threadsafe(fire(slots), loop).result(FIRING_SECONDS)

    scheduler = partial(WorkflowScheduler, submit=submit, heartbeat=heartbeat)
    service = Service(Celery("xgen", set_as_current=False, fixups=[]), max_interval=2, scheduler_cls=scheduler)
    ticking = loop.run_in_executor(_thread, service.start)
    try:
        await asyncio.shield(ticking)
    finally:
        service.stop()
        _wake.set()
        await asyncio.wait([ticking], timeout=5)
