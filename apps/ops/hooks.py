import asyncio

from apps.common.db import db
from apps.common.hooks import cleanup, health_source, service
from apps.ops import probes
from apps.ops.retention import NAME, apply_retention
from apps.ops.tallies import HOUR, forget_old_tallies, tally_batch
from apps.schedules.models import Mark

health_source(probes.core)


@service("web")
async def keep_tallies() -> None:
    while True:
        is_behind = await db(tally_batch)
        await asyncio.sleep(0.02 if is_behind else 10)


@service("beat")
async def keep_retention() -> None:
    while True:
        await asyncio.sleep(60)
        if await db(Mark.take_turn, NAME, HOUR):
            await apply_retention()


@cleanup
async def old_tallies() -> None:
    await db(forget_old_tallies, days=32)
