"""Acting on alerts. Like any step with an outside effect, a message that may have gone out is not sent again."""

import asyncio
import time
from contextlib import suppress
from itertools import count

from django.conf import settings

from apps.accounts.access import user_by_id
from apps.common.db import db
from apps.common.errors import TransientError, Unavailable, XgenError
from apps.connections.notices import send_notice
from apps.schedules.alerts import LONG_LOOK_BACK, SHORT_LOOK_BACK, alert_settings, raise_for_failed_runs
from apps.schedules.models import Alert
from apps.schedules.triggers import published_inputs
from apps.workflows.runtime.submission import start_run

State = Alert.State

POLL_SECONDS = 2
SENDING_SECONDS = 60
ATTEMPTS = 15  # about nine hours, as the pause doubles from two seconds
BATCH = 50
CUT_OFF = XgenError(
    "Sending was cut off. The alert may have gone out, so it is not sent again.",
    ko="전송이 중단되었습니다. 이미 보냈을 수 있어 다시 보내지 않습니다.",
    code="alert.cut_off",
)

_sending = asyncio.Lock()


async def watch_for_failures() -> None:
    for round_number in count():
        await db(raise_for_failed_runs, SHORT_LOOK_BACK if round_number % 60 else LONG_LOOK_BACK)
        async with _sending:
            alerts = await db(claim_due)
            await asyncio.gather(*map(act_on, alerts))
        if len(alerts) < BATCH:
            await asyncio.sleep(POLL_SECONDS)


async def finish_sending() -> None:
    """Let messages in flight end, and begin no more, so that a planned stop cuts none off."""
    with suppress(TimeoutError):
        await asyncio.wait_for(_sending.acquire(), settings.DRAIN_SECONDS)


def claim_due() -> list[Alert]:
    claimed = []
    for alert in list(Alert.objects.filter(due_at__lte=time.time()).order_by("due_at")[:BATCH]):
        unchanged = Alert.objects.filter(pk=alert.pk, state=alert.state, attempts=alert.attempts)
        alert.attempts += 1
        if alert.state == State.SENDING and alert.action == "notify":
            unchanged.update(state=State.FAILED, error=CUT_OFF.as_dict(), due_at=None)
        elif unchanged.update(state=State.SENDING, attempts=alert.attempts, due_at=time.time() + 2 * SENDING_SECONDS):
            claimed.append(alert)
    return claimed


async def act_on(alert: Alert) -> None:
    state, error, due_at = State.SENT, None, None
    try:
        async with asyncio.timeout(SENDING_SECONDS):
            await _act(alert)
    except TimeoutError:
        return  # found later as cut off
    except XgenError as failure:
        state, error = State.FAILED, failure.as_dict()
        if _may_repeat(alert, failure) and alert.attempts < ATTEMPTS:
            state, due_at = State.PENDING, time.time() + 2**alert.attempts
    await db(Alert.objects.filter(pk=alert.pk).update, state=state, error=error, due_at=due_at)


def _may_repeat(alert: Alert, error: XgenError) -> bool:
    if isinstance(error, TransientError):
        return alert.action == "start" or not error.sent or error.code == "database.unavailable"
    return isinstance(error, Unavailable)


async def _act(alert: Alert) -> None:
    _, wanted = await db(alert_settings, alert.version_id)
    author = await db(lambda: user_by_id(alert.version.author_id))
    assert wanted is not None
    if alert.action == "notify":
        await send_notice(author.pk, wanted.connection or "", *message(alert.failure), wanted.to)
    else:
        declared = await published_inputs(author, wanted.workflow or "")
        inputs = {name: value for name, value in alert.failure.items() if name in declared and value is not None}
        await start_run(
            author, wanted.workflow or "", inputs, trigger="failure", idempotency_key=f"alert:{alert.source}"
        )


def message(failure: dict[str, str]) -> tuple[str, str]:
    """A subject and a text, in both languages since nobody knows who will read them."""
    place = f"[{failure['node']}] " if failure["node"] else ""
    lines = [place + text[:2000] for text in dict.fromkeys((failure["error"], failure["error_ko"]))]
    if settings.PUBLIC_URL:
        lines.append(failure["url"])
    elif failure["run"]:
        lines.append(f"Run / 실행: {failure['run']}")
    return f"XGEN: “{failure['workflow_name']}” failed / 실패", "\n".join(lines)
