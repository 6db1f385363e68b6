"""Durable queues with publisher confirms, a message TTL and dead-letter queues."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.conf import settings
from dramatiq import Broker, BrokerError, Message
from dramatiq.brokers.rabbitmq import RabbitmqBroker
from dramatiq.common import xq_name
from pika.exceptions import AMQPError, ChannelClosedByBroker

from apps.common.errors import TransientError

logger = logging.getLogger(__name__)

DEAD_LETTER_EXCHANGE = f"{settings.NAMESPACE}.dead"
DEAD_LETTER_TTL_MS = 7 * 86_400_000
QUIET_SECONDS = 2  # after a failure, messages are dropped for this long, and the sweeper sends them again
NOT_FOUND = 404
FAILURES = (BrokerError, AMQPError, OSError)


def topology(queue: str) -> dict[str, dict[str, Any]]:
    """The durable queues of one lane, with their arguments."""
    return {
        queue: {
            "x-message-ttl": int(settings.QUEUE_TTL_SECONDS * 1000),
            "x-dead-letter-exchange": DEAD_LETTER_EXCHANGE,
            "x-dead-letter-routing-key": xq_name(queue),
        },
        xq_name(queue): {"x-message-ttl": DEAD_LETTER_TTL_MS},
    }


class RunBroker(RabbitmqBroker):
    """Waits live in the database, so there are no delay queues."""

    def __init__(self) -> None:
        super().__init__(url=settings.RABBITMQ_URL, confirm_delivery=True, middleware=[])
        for parameters in self.parameters if isinstance(self.parameters, list) else [self.parameters]:
            parameters.blocked_connection_timeout = parameters.blocked_connection_timeout or 10

    def declare_queue(self, queue_name: str, *, ensure: bool = False) -> None:
        if queue_name not in self.queues:
            self.queues.add(queue_name)
            self.queues_pending.add(queue_name)
            self.emit_after("declare_queue", queue_name)
        if ensure and queue_name in self.queues_pending:
            self.depth(queue_name)
            self.queues_pending.discard(queue_name)

    def depth(self, queue: str) -> tuple[int, int]:
        """Of the queue and of its dead letters. Either is made if it is missing."""
        try:
            ready, dead = (self._length(name, arguments) for name, arguments in topology(queue).items())
        except FAILURES:
            del self.connection
            raise
        return ready, dead

    def _length(self, queue: str, arguments: dict[str, Any]) -> int:
        """A queue that exists is used as it is: RabbitMQ refuses to declare it again with another TTL."""
        try:
            return self.channel.queue_declare(queue, passive=True).method.message_count
        except ChannelClosedByBroker as error:
            if error.reply_code != NOT_FOUND or settings.QUEUES_PREDECLARED:
                raise
        del self.channel
        self.channel.exchange_declare(DEAD_LETTER_EXCHANGE, "direct", durable=True)
        self.channel.queue_declare(queue, durable=True, arguments=arguments)
        if "x-dead-letter-exchange" not in arguments:
            self.channel.queue_bind(queue, DEAD_LETTER_EXCHANGE, queue)
        return 0


class RabbitQueues:
    def __init__(self) -> None:
        self._broker = RunBroker()
        self.broker: Broker = self._broker
        # pika keeps a connection for each thread that uses it.
        self._publishers = ThreadPoolExecutor(2, thread_name_prefix="publisher")
        self._prober = ThreadPoolExecutor(1, thread_name_prefix="queue-depth")
        self._quiet_until = 0.0

    def send(self, message: Message[None]) -> None:
        self._publishers.submit(self._enqueue, message)

    def _enqueue(self, message: Message[None]) -> None:
        if time.monotonic() > self._quiet_until:
            try:
                self.broker.enqueue(message)
            except FAILURES as error:
                self._quiet_until = time.monotonic() + QUIET_SECONDS
                logger.warning("RabbitMQ did not take a message; its run starts when the broker is back: %r", error)

    async def depth(self, queue: str) -> tuple[int, int]:
        for last in (False, True):  # the first try may find that an idle connection has been closed
            try:
                return await asyncio.get_running_loop().run_in_executor(self._prober, self._broker.depth, queue)
            except FAILURES as error:
                if last:
                    raise TransientError(f"RabbitMQ: {error!r}", code="broker.unavailable") from error
        raise AssertionError
