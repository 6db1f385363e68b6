"""The health rows of the parts that XGEN itself stands on."""

from django.conf import settings
from django.db import connection

from apps.common.db import db
from apps.common.errors import Unavailable
from apps.common.hooks import Health
from apps.common.redis import redis_client
from apps.ops.queues import live_workers
from apps.workflows.runtime.broker import queue_depths


async def core() -> list[Health]:
    return [
        Health("Database", "core", _database),
        Health("Broker", "core", _broker),
        *([Health("Redis", "core", _redis)] if settings.REDIS_URL else []),
        Health("Workers", "core", _workers),
    ]


async def _database() -> str:
    def ask() -> str:
        with connection.cursor() as cursor:
            cursor.execute("select 1")
        return f"{connection.display_name} {connection.get_database_version()[0]}"

    return await db(ask)


async def _broker() -> tuple[str, str]:
    name = "RabbitMQ" if settings.RABBITMQ_URL else "Dramatiq"
    ready = sum(depth["ready"] for depth in (await queue_depths()).values())
    return f"{name}; messages waiting: {ready:,}", f"{name}, 대기 중인 메시지 {ready:,}개"


async def _redis() -> None:
    await redis_client().ping()


async def _workers() -> str:
    if workers := await db(live_workers):
        return ", ".join(worker.id for worker in workers)
    raise Unavailable(
        "No worker is running, so runs stay in the queue. Start xgen worker.",
        ko="실행 중인 워커가 없어 실행이 대기열에 머뭅니다. xgen worker를 시작하세요.",
    )
