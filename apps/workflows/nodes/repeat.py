from typing import Any

from apps.workflows.sdk import Context, Deferred, NodeOutputs, NodeParams, UserError, node, param


class Params(NodeParams):
    until: Deferred = param(
        ("Until", "끝나는 조건"), help=("Checked after each round.", "한 번 돌 때마다 확인합니다."), widget="condition"
    )
    collect: Deferred | None = param(
        ("Collect", "모을 값"),
        None,
        help=("What to keep from each round. The next sees it as `previous`.", "다음 회차에는 `previous`로 보입니다."),
        widget="expression",
    )
    initial: Any = param(("First `previous`", "처음의 `previous`"), None, widget="expression", advanced=True)
    max_rounds: int = param(("At most", "최대 횟수"), 100, ge=1, le=100_000)


class Outputs(NodeOutputs):
    results: list[Any]
    last: Any


@node(
    "repeat",
    title=("Repeat until", "조건까지 반복"),
    ko="조건이 참이 될 때까지 안쪽 노드를 반복합니다.",
    category="flow",
    icon="refresh",
    keywords=("loop", "while", "poll", "retry", "반복", "루프", "폴링"),
    summary=("until",),
    first_round=lambda values: {"index": 0, "previous": values.get("initial")},
    batch=True,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Run the nodes inside it again and again until a condition holds."""
    results, previous = [], params.initial
    for index in range(params.max_rounds):
        done, previous = await ctx.run_body(index, {"index": index, "previous": previous}, params.until, params.collect)
        results.append(previous)
        ctx.progress(index + 1)
        if not isinstance(done, bool):
            raise UserError(
                "“Until” must be true or false.", ko="끝나는 조건은 참 또는 거짓이어야 합니다.", field="until"
            )
        if done:
            return Outputs(results=results, last=previous)
    raise UserError(
        f"The condition still did not hold after {params.max_rounds:,} rounds.",
        ko=f"{params.max_rounds:,}번 반복했지만 조건이 참이 되지 않았습니다.",
        code="loop.limit",
        field="max_rounds",
    )
