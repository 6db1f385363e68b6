from typing import Any, Literal

from apps.workflows.sdk import Context, NodeParams, node, param


class Params(NodeParams):
    mode: Literal["first", "all"] = param(
        ("Take", "가져올 값"),
        "first",
        help=(
            "The first gives that node's outputs as its own. All gives `values`, a list, and `nodes`, by id.",
            "첫 번째는 그 노드의 출력을 그대로 내보냅니다. 모두는 목록 `values`와 ID별 `nodes`를 내보냅니다.",
        ),
        choices={
            "first": ("The first branch that ran", "실행된 첫 번째 갈래"),
            "all": ("All that ran", "실행된 모든 갈래"),
        },
        embed="off",
    )


@node(
    "merge",
    title=("Merge branches", "갈래 합치기"),
    ko="갈라진 흐름을 다시 합칩니다. 순서는 연결선을 만든 순서입니다.",
    category="flow",
    icon="arrows-join",
    keywords=("combine", "rejoin", "wait for all", "병합", "합류", "합치기"),
    summary=("mode",),
    reads_inputs=True,
    output_names=lambda raw: ["values", "nodes"] if raw.get("mode") == "all" else None,
    timeout=None,
)
async def run(params: Params, ctx: Context) -> dict[str, Any]:
    """Rejoin branches, once all have ended, in the order of their edges."""
    arrived = {source: outputs for _, source, outputs in ctx.inputs}
    if params.mode == "all":
        return {"values": list(arrived.values()), "nodes": arrived}
    return dict(next(iter(arrived.values()), {}))
