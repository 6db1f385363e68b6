from typing import Any

from apps.workflows.sdk import Context, Effect, NodeParams, node, param


class Params(NodeParams):
    workflow: str = param(("Workflow", "워크플로"), widget="workflow", pattern=r"^[0-9a-f]{32}$")
    inputs: dict[str, Any] = param(("Inputs", "입력"), {}, widget="key_value")


@node(
    "workflow.call",
    title=("Run a workflow", "다른 워크플로 실행"),
    ko="게시된 다른 워크플로를 이 실행 안에서 돌리고 그 출력을 받습니다.",
    category="flow",
    icon="subtask",
    keywords=("sub-workflow", "subflow", "call", "execute", "하위", "서브", "호출"),
    summary=("workflow",),
    effect=Effect.UNSAFE,  # it may hold anything
    batch=True,
    volatile=True,
)
async def run(params: Params, ctx: Context) -> dict[str, Any]:
    """Run another published workflow within this run, and give its outputs."""
    return await ctx.run_workflow(0, params.workflow, params.inputs)
