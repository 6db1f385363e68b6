"""The async Dramatiq actors, run on this process's one event loop."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

import dramatiq
from dramatiq.asyncio import EventLoopThread, set_event_loop_thread

from apps.workflows.runtime.broker import LANES, actor_name, queue_name, queues
from apps.workflows.runtime.worker import DeadLetter, worker

THREADS = 24  # for each lane. A thread is held only until its run is claimed.


class _OurLoop(EventLoopThread):
    """Dramatiq would start a second loop, which could share no session or pool with the first."""

    def __init__(self) -> None:
        super().__init__(logging.getLogger(__name__), interrupt_check_ival=1)
        self.loop.close()
        self.loop = asyncio.get_running_loop()


class _RejectFailures(dramatiq.Middleware):
    """The run's row counts deliveries, so Dramatiq retries nothing: a failed message is a dead letter."""

    def after_process_message(
        self, broker: dramatiq.Broker, message: Any, *, result: Any = None, exception: Any = None
    ) -> None:
        if exception:
            message.fail()


def _actor_for(lane: str) -> Callable[..., Any]:
    async def take(run_id: str) -> None:
        await worker.take(run_id, lane)

    return take


_consumers: list[dramatiq.Worker] = []


async def start_consuming() -> None:
    set_event_loop_thread(_OurLoop())
    broker = queues().broker
    broker.add_middleware(_RejectFailures())
    broker.logger.setLevel(logging.ERROR)  # it warns of a second Worker, which the lanes need
    for lane in LANES:
        names = {"actor_name": actor_name(lane), "queue_name": queue_name(lane)}
        dramatiq.Actor(_actor_for(lane), broker=broker, priority=0, options={"throws": (DeadLetter,)}, **names)
        _consumers.append(dramatiq.Worker(broker, queues={queue_name(lane)}, worker_threads=THREADS))
    for consumer in _consumers:
        consumer.start()


async def stop_consuming() -> None:
    # Not `Worker.stop`, which waits for its idle threads. Unclaimed messages go back when the process ends.
    for consumer in _consumers:
        for thread in (*consumer.workers, *consumer.consumers.values()):
            thread.stop()  # type: ignore[attr-defined]
    await worker.drain()
