"""Who works on a collection. The rows are the truth; a signal only saves the wait for the next look."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet

from apps.common import signals
from apps.common.db import db
from apps.common.ids import new_id
from apps.search.models import Job

P = ParamSpec("P")
T = TypeVar("T")

WORK = "search.work"
PROGRESS = "search.progress"


class LeaseLost(Exception):
    """Another worker has the collection now, or it was deleted."""


def request_work(collection_id: str) -> None:
    """Call it first in a transaction that changes a collection: it also takes the lock that orders such changes."""
    Job.objects.filter(pk=collection_id).update(due_at=time.time(), requests=F("requests") + 1)
    transaction.on_commit(lambda: signals.send(WORK))


@dataclass(frozen=True)
class Lease:
    collection_id: str
    holder: str
    requests: int

    @property
    def _job(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.collection_id, holder=self.holder)

    def renew(self, **changes: Any) -> None:
        if not self._job.update(held_until=time.time() + settings.LEASE_SECONDS, **changes):
            raise LeaseLost

    async def write(self, change: Callable[Concatenate[str, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `change(collection_id, ...)` in a transaction, unless the lease was lost."""

        @transaction.atomic
        def fenced() -> T:
            self.renew()
            result = change(self.collection_id, *args, **kwargs)
            self.renew()
            return result

        return await db(fenced)

    @transaction.atomic
    def release(self, due_at: float | None, error: dict[str, Any] | None = None) -> None:
        """`due_at` applies unless more was asked for since the lease was taken."""
        self._job.filter(requests=self.requests).update(due_at=due_at)
        self._job.update(holder="", held_until=0, download_percent=None, error=error)


def claim(limit: int, **only: str) -> list[Lease]:
    now, leases = time.time(), []
    free = Job.objects.filter(due_at__lte=now, held_until__lt=now, **only)
    for collection_id, requests in list(free.order_by("due_at").values_list("pk", "requests")[:limit]):
        lease = Lease(collection_id, new_id(), requests)
        if free.filter(pk=collection_id).update(holder=lease.holder, held_until=now + settings.LEASE_SECONDS):
            leases.append(lease)
    return leases
