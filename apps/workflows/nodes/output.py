from typing import Any

from apps.workflows.sdk import Context, NodeParams, node, param


class Params(NodeParams):
    values: dict[str, Any] = param(("Values", "값"), {}, widget="key_value")


@node(
    "output",
    title=("Output", "출력"),
    ko="실행의 결과로 돌려줄 값을 정합니다.",
    category="flow",
    icon="flag",
    keywords=("result", "return", "end", "respond", "결과", "반환", "끝"),
    summary=("values",),
    output_names=lambda raw: list(raw["values"]) if isinstance(raw.get("values"), dict) else None,
    timeout=None,
)
async def run(params: Params, ctx: Context) -> dict[str, Any]:
    """Name the values that the run returns."""
    return params.values
