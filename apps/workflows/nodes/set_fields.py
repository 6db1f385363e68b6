from typing import Any

from apps.workflows.sdk import Context, NodeParams, node, param


class Params(NodeParams):
    values: dict[str, Any] = param(("Values", "값"), {}, widget="key_value")


@node(
    "set",
    title=("Set fields", "필드 설정"),
    ko="뒤의 노드에서 쓸 값을 계산해 이름을 붙입니다.",
    category="data",
    icon="forms",
    keywords=("edit", "assign", "variable", "calculate", "rename", "변수", "계산", "값"),
    summary=("values",),
    output_names=lambda raw: list(raw["values"]) if isinstance(raw.get("values"), dict) else None,
    timeout=None,
)
async def run(params: Params, ctx: Context) -> dict[str, Any]:
    """Work out values and name them for later nodes."""
    return params.values
