"""Taking collections that have work to do, and keeping their leases."""

import asyncio
import logging
import time
from contextlib import suppress

from django.conf import settings

from apps.common import signals
from apps.common.db import db
from apps.common.errors import TransientError, XgenError
from apps.search.embedding import local
from apps.search.ingestion.leases import PROGRESS, WORK, Lease, LeaseLost, claim
from apps.search.ingestion.tending import tend

logger = logging.getLogger(__name__)

COLLECTIONS_AT_ONCE = 4
LOOK_SECONDS = 5  # for a lease that ran out, a retry that is due, or a signal that was lost
RETRY_SECONDS = 5
LONG_RETRY_SECONDS = 60

_wake = asyncio.Event()
_serving = False


@signals.receiver(WORK)
def _on_work(_: str) -> None:
    _wake.set()


async def stand_in(collection_id: str) -> bool:
    """In a process with no worker, such as `xgen run`, do the collection's work unless another process has it."""
    leases = [] if _serving else await db(claim, 1, pk=collection_id)
    for lease in leases:
        await work_on(lease)
    return bool(leases)


async def serve() -> None:
    global _serving
    _serving = True
    running: set[asyncio.Task[None]] = set()
    async with asyncio.TaskGroup() as group:
        while True:
            _wake.clear()
            running = {task for task in running if not task.done()}
            with suppress(TransientError):
                for lease in await db(claim, COLLECTIONS_AT_ONCE - len(running)):
                    running.add(task := group.create_task(work_on(lease)))
                    task.add_done_callback(lambda _: _wake.set())
            with suppress(TimeoutError):
                async with asyncio.timeout(min(LOOK_SECONDS, settings.LEASE_SECONDS / 2)):
                    await _wake.wait()


async def work_on(lease: Lease) -> None:
    """Tend the collection and let go of it, noting when to try again if that failed."""
    due_at, failure = time.time(), None
    work = asyncio.create_task(tend(lease))
    try:
        while not (await asyncio.wait([work], timeout=min(1, settings.LEASE_SECONDS / 4)))[0]:
            await db(lease.renew, download_percent=local.download_percent, error=None)
        work.result()
        due_at = 0
    except LeaseLost:
        pass
    except Exception as error:
        if not isinstance(error, XgenError):
            logger.exception("Indexing collection %s failed", lease.collection_id)
            error = XgenError(
                "Indexing failed. The server's log says why.", ko="색인에 실패했습니다. 서버 로그를 확인하세요."
            )
        failure = error.as_dict()
        wait = getattr(error, "retry_after", None) or (
            RETRY_SECONDS if error.http_status in (429, 503) else LONG_RETRY_SECONDS
        )
        due_at = time.time() + wait
    finally:
        work.cancel()
        await asyncio.gather(work, return_exceptions=True)
        with suppress(TransientError):
            await db(lease.release, due_at or None, failure)
        signals.send(PROGRESS, lease.collection_id)
