from datetime import timedelta
from functools import partial

from django.utils import timezone

from apps.common.db import db
from apps.common.hooks import Health, cleanup, health_source, name_checks
from apps.connections.breakers.control import list_breakers
from apps.connections.checking import check
from apps.connections.kinds import all_kinds
from apps.connections.models import BreakerTransition, Connection
from apps.connections.opening import require_usable, unlock

HISTORY = timedelta(days=90)

name_checks["connection"] = require_usable


@health_source
async def connections() -> list[Health]:
    rows = await db(lambda: list(Connection.objects.filter(kind__in=all_kinds()).order_by("name")))
    return [Health(row.name, all_kinds()[row.kind].category, partial(_probe, row)) for row in rows]


async def _probe(row: Connection) -> str | None:
    return await check(unlock(row), unasked=True)


@cleanup
async def forget_old_breakers() -> None:
    await list_breakers()  # drops those that have expired
    await db(BreakerTransition.objects.filter(at__lt=timezone.now() - HISTORY).delete)
