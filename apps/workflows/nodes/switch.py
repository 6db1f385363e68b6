from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import StrictBool

from apps.workflows.sdk import Context, NodeOutputs, NodeParams, Routed, UserError, node, param

OTHERWISE = "otherwise"


class Case(NodeParams):
    name: str = param(("Name", "이름"), min_length=1, max_length=60, widget="text")
    condition: StrictBool = param(("When", "조건"), widget="condition")


class Params(NodeParams):
    cases: list[Case] = param(("Cases", "경우"), min_length=1, max_length=100)
    all_matches: bool = param(("Take every case that holds", "맞는 경우를 모두 실행"), False, advanced=True)


class Outputs(NodeOutputs):
    case: str


def ports(raw: Mapping[str, Any]) -> list[str]:
    return [*(str(case["name"]) for case in raw.get("cases", [])), OTHERWISE]


def check(raw: Mapping[str, Any]) -> Iterator[UserError]:
    names = ports(raw)[:-1]
    for index, name in enumerate(names):
        if name in (*names[:index], OTHERWISE, "error") or "{{" in name:
            yield UserError(
                f"Give the case “{name}” a plain name of its own.",
                ko=f"“{name}” 경우에는 겹치지 않는 이름을 직접 입력하세요.",
                field=f"cases.{index}.name",
            )


@node(
    "switch",
    title=("Switch", "여러 갈래 분기"),
    ko="조건이 맞는 첫 번째 경우로 흐름을 보냅니다.",
    category="flow",
    icon="route",
    keywords=("case", "route", "branch", "router", "경우", "분기", "라우팅"),
    summary=("cases",),
    outputs=Outputs,
    ports=ports,
    port_titles={OTHERWISE: ("Otherwise", "그 밖")},
    gate=True,
    check=check,
    timeout=None,
)
async def run(params: Params, ctx: Context) -> Routed:
    """Go the way of the first case that holds."""
    matched = [case.name for case in params.cases if case.condition] or [OTHERWISE]
    return Routed(Outputs(case=matched[0]), matched if params.all_matches else matched[:1])
