from collections.abc import Iterator, Mapping
from typing import Any

from apps.workflows.engine.inputs import Input, convert
from apps.workflows.sdk import Context, NodeParams, UserError, node, param


class Params(NodeParams):
    inputs: list[Input] = param(
        ("Inputs", "입력"),
        [],
        help=("What each run is given.", "실행할 때마다 받는 값입니다."),
        embed="off",
        max_length=200,
    )


def check(raw: Mapping[str, Any]) -> Iterator[UserError]:
    inputs = Params.model_validate(raw).inputs
    for index, item in enumerate(inputs):
        if any(item.name == earlier.name for earlier in inputs[:index]):
            message, ko = f"Two inputs are named “{item.name}”.", f"입력 이름 “{item.name}”이(가) 중복됩니다."
            yield UserError(message, ko=ko, field=f"inputs.{index}.name")
        try:
            if item.default not in (None, ""):
                convert(item, item.default)
        except UserError as error:
            yield UserError(error.message, ko=error.ko, field=f"inputs.{index}.default")


@node(
    "start",
    title=("Start", "시작"),
    ko="실행이 시작되는 곳으로, 입력을 받습니다.",
    category="flow",
    icon="player-play",
    keywords=("input", "trigger", "form", "cron", "schedule", "webhook", "입력", "트리거", "예약", "스케줄"),
    summary=("inputs",),
    output_names=lambda raw: [item["name"] for item in raw.get("inputs", [])],
    check=check,
    timeout=None,
)
async def run(params: Params, ctx: Context) -> Mapping[str, Any]:
    """Where a run begins, with its inputs."""
    return ctx.run_inputs
