"""Dramatiq's broker. A message only says "look at this run", so losing or repeating one does no harm."""

from functools import cache
from typing import Protocol

from django.conf import settings
from dramatiq import Broker, Message
from dramatiq.brokers.stub import StubBroker

LANES = ("interactive", "batch")  # each has its own queue, threads and slots, so neither starves the other


def queue_name(lane: str) -> str:
    return f"{settings.NAMESPACE}.{lane}"


def actor_name(lane: str) -> str:
    return f"run_{lane}"


class Queues(Protocol):
    broker: Broker

    def send(self, message: Message[None]) -> None:
        """Never waits and never raises."""

    async def depth(self, queue: str) -> tuple[int, int]:
        """Messages that wait, and dead letters."""


class InProcess:
    def __init__(self) -> None:
        self.broker: Broker = StubBroker(middleware=[])
        for lane in LANES:
            self.broker.declare_queue(queue_name(lane))

    def send(self, message: Message[None]) -> None:
        self.broker.enqueue(message)

    async def depth(self, queue: str) -> tuple[int, int]:
        assert isinstance(self.broker, StubBroker)
        return self.broker.queues[queue].qsize(), len(self.broker.dead_letters_by_queue[queue])


@cache
def queues() -> Queues:
    if not settings.RABBITMQ_URL:
        return InProcess()
    from apps.workflows.runtime.rabbitmq import RabbitQueues

    return RabbitQueues()


def nudge(run_id: str, lane: str) -> None:
    if lane in LANES:
        queues().send(Message(queue_name(lane), actor_name(lane), (run_id,), {}, {}, message_id=run_id))


async def queue_depths() -> dict[str, dict[str, int]]:
    """For each lane, the broker's `ready` and `dead` messages. Raises if the broker is down."""
    depths = {lane: await queues().depth(queue_name(lane)) for lane in LANES}
    return {lane: {"ready": ready, "dead": dead} for lane, (ready, dead) in depths.items()}
