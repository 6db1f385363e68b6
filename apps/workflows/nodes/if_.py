from pydantic import StrictBool

from apps.workflows.sdk import Context, NodeOutputs, NodeParams, Routed, node, param


class Params(NodeParams):
    condition: StrictBool = param(("Condition", "조건"), widget="condition")


class Outputs(NodeOutputs):
    result: bool


@node(
    "if",
    title=("If", "조건 분기"),
    ko="조건이 참인지 거짓인지에 따라 흐름을 나눕니다.",
    category="flow",
    icon="arrows-split",
    keywords=("condition", "branch", "else", "조건", "만약", "분기"),
    summary=("condition",),
    outputs=Outputs,
    ports=("true", "false"),
    port_titles={"true": ("True", "참"), "false": ("False", "거짓")},
    gate=True,
    timeout=None,
)
async def run(params: Params, ctx: Context) -> Routed:
    """Go one way if a condition holds, and the other if it does not."""
    return Routed(Outputs(result=params.condition), ["true" if params.condition else "false"])
