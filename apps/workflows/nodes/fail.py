from apps.workflows.sdk import Context, NodeOutputs, NodeParams, UserError, node, param


class Params(NodeParams):
    message: str = param(("Message", "메시지"), min_length=1, widget="textarea")


@node(
    "fail",
    title=("Fail", "실패 처리"),
    ko="메시지와 함께 실행을 실패로 끝냅니다.",
    category="flow",
    icon="alert-octagon",
    keywords=("stop", "error", "abort", "throw", "중단", "오류", "에러"),
    summary=("message",),
    ports=(),
    timeout=None,
)
async def run(params: Params, ctx: Context) -> NodeOutputs:
    """Fail with a message of your own."""
    raise UserError(params.message[:10_000], code="failed")
