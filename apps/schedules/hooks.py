import asyncio
import time
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django_celery_beat.models import ClockedSchedule

from apps.common.db import db
from apps.common.errors import TransientError, Unavailable
from apps.common.hooks import Health, cleanup, health_source, on_drain, service
from apps.common.lazy import load
from apps.schedules import planning  # noqa: F401  Connects its signals.
from apps.schedules.alerts import LONG_LOOK_BACK
from apps.schedules.models import Alert, Mark, Schedule, Slot
from apps.schedules.notifying import finish_sending, watch_for_failures
from apps.schedules.status import BEAT_MARK, Heartbeat, live_beats

DELETE_BATCH = 2000

service("worker", "beat")(watch_for_failures)
on_drain(finish_sending)


@service("beat")
async def beat() -> None:
    heartbeat = Heartbeat()
    try:
        # Celery's beat is slow to import, so it waits for the first schedule.
        while not await db(Schedule.objects.exists):
            await db(heartbeat.show)
            await asyncio.sleep(1)
        await (await load("apps.schedules.beat")).run_beat(heartbeat)
    finally:
        with suppress(TransientError):  # the sign then goes stale by itself
            await db(heartbeat.withdraw)


@health_source
async def beats() -> list[Health]:
    return [Health("Beat", "core", _probe_beat)]


async def _probe_beat() -> str:
    if names := await db(live_beats):
        return ", ".join(names)
    raise Unavailable(
        "No beat is running, so no schedule fires. Start xgen beat.",
        ko="실행 중인 beat가 없어 일정이 실행되지 않습니다. xgen beat를 시작하세요.",
    )


@cleanup
async def forget_old_firings() -> None:
    cutoff = time.time() - settings.RETENTION_DAYS * 86_400
    for old in (
        Slot.objects.filter(at__lt=cutoff).exclude(state__in=[Slot.State.QUEUED, Slot.State.STARTING]),
        Alert.objects.filter(created_at__lt=cutoff - 2 * LONG_LOOK_BACK, due_at=None),
        Mark.objects.filter(name__startswith=BEAT_MARK, at__lt=cutoff),
        ClockedSchedule.objects.filter(periodictask=None, clocked_time__lt=timezone.now() - timedelta(days=1)),
    ):
        batch = old.model.objects.filter(pk__in=old.values("pk")[:DELETE_BATCH])
        while (await db(batch.delete))[0]:
            pass
