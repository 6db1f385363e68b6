import time
from collections.abc import Iterator, Mapping
from typing import Any

from apps.workflows.engine.expressions.functions.dates import DEFAULT_ZONE, instant
from apps.workflows.sdk import Context, NodeOutputs, NodeParams, UserError, node, param

MAX_SECONDS = 10 * 366 * 86_400
FORGETTABLE_SECONDS = 1  # so short that starting it again after a crash is cheaper than storing its end


class Params(NodeParams):
    seconds: float | None = param(("Seconds", "초"), None, ge=0, le=MAX_SECONDS, widget="number")
    until: str | None = param(("Or until", "또는 이 시각까지"), None, widget="datetime")
    timezone: str = param(("Time zone", "시간대"), DEFAULT_ZONE, advanced=True)


def check(raw: Mapping[str, Any]) -> Iterator[UserError]:
    if (raw.get("seconds") is None) == (not raw.get("until")):
        yield UserError("Give either seconds or a time.", ko="초와 시각 중 하나만 입력하세요.", field="seconds")


@node(
    "wait",
    title=("Wait", "대기"),
    ko="정해진 시간 동안, 또는 정해진 시각까지 기다립니다. 오래 기다려도 워커를 차지하지 않습니다.",
    category="flow",
    icon="clock-pause",
    keywords=("delay", "sleep", "pause", "until", "지연", "기다리기", "멈춤"),
    summary=("seconds", "until"),
    check=check,
    timeout=None,
)
async def run(params: Params, ctx: Context) -> NodeOutputs:
    """Wait for a while, or until a time. A long wait holds no worker."""
    if params.until:
        end = instant(params.until, params.timezone).timestamp()
    else:
        end = time.time() + (params.seconds or 0)
        if (params.seconds or 0) > FORGETTABLE_SECONDS:
            end = await ctx.remember("end", end)
    await ctx.sleep_until(end)
    return NodeOutputs()
