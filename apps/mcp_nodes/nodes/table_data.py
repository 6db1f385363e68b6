from typing import Any

from apps.mcp_nodes.table_data.actions import ANSWERS, TableData, missing_params
from apps.mcp_nodes.table_data.params import Params
from apps.mcp_nodes.table_data.storage import Storage
from apps.workflows.sdk import Context, Effect, node


@node(
    "mcp.table_data",
    title=("TableData", "TableData"),
    ko="임시 저장소의 표를 불러오고, 나열하고, 살펴보고, 조회하고, 페이지로 읽고, 저장합니다.",
    category="mcp",
    icon="database",
    keywords=("temporary", "storage", "page", "conversation", "임시", "저장소", "페이지", "대화"),
    summary=("action", "name"),
    effect=Effect.READ,
    volatile=True,
    output_names=lambda params: ANSWERS.get(str(params.get("action", "query")), ()),
    check=lambda params: missing_params(str(params.get("action", "query")), params),
)
async def run(params: Params, ctx: Context) -> dict[str, Any]:
    """Load, list, describe, query, page and save tables in temporary storage."""
    storage = Storage(ctx.caller_id, ctx.user_id, params.temp_storage_id or ctx.interaction_id)
    return await TableData(ctx.files, storage, params).perform()
