from typing import Any

from apps.workflows.sdk import Context, NodeOutputs, NodeParams, Routed, node, param


class Params(NodeParams):
    title: str = param(("Title", "제목"), min_length=1)
    message: str = param(("Message", "내용"), "", widget="textarea")
    details: Any = param(
        ("Data to show", "함께 보여줄 데이터"),
        None,
        help=("Approvers may open the tables and files in it.", "여기에 넣은 표와 파일은 승인자가 열 수 있습니다."),
        widget="expression",
    )
    approvers: list[str] = param(
        ("Approvers", "승인자"),
        [],
        help=(
            "Any one of them decides. If empty, whoever started the run.",
            "한 명이 결정합니다. 비우면 실행한 사람입니다.",
        ),
        widget="users",
    )
    timeout_hours: float | None = param(("Time limit in hours", "기한(시간)"), None, gt=0, le=100_000, widget="number")


class Outputs(NodeOutputs):
    outcome: str
    by: str | None
    at: str | None
    comment: str


@node(
    "approval",
    title=("Approval", "승인 요청"),
    ko="사람이 승인하거나 반려할 때까지 워커를 차지하지 않고 기다립니다.",
    category="flow",
    icon="user-check",
    keywords=("human", "review", "sign-off", "confirm", "결재", "승인", "검토", "반려"),
    summary=("title",),
    outputs=Outputs,
    ports=("approved", "rejected", "timeout"),
    port_titles={
        "approved": ("Approved", "승인"),
        "rejected": ("Rejected", "반려"),
        "timeout": ("Timed out", "기한 초과"),
    },
    gate=True,
    remote=True,
    timeout=None,
)
async def run(params: Params, ctx: Context) -> Routed:
    """Wait, holding no worker, for a person to approve or reject."""
    decision = await ctx.ask(
        "approval",
        title=params.title,
        message=params.message,
        details=params.details,
        approvers=params.approvers,
        timeout=params.timeout_hours and params.timeout_hours * 3600,
    )
    return Routed(Outputs(**vars(decision)), [decision.outcome])
