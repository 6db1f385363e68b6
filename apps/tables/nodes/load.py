from apps.common.db import db
from apps.tables import data, naming
from apps.tables.models import StoredTable
from apps.tables.wiring import TABLE_NODE, TableOutput
from apps.workflows.sdk import Context, Effect, NodeParams, node, param


class Params(NodeParams):
    name: str = param(("Stored table", "저장된 표"), widget="stored_table", min_length=1)
    columns: list[str] = param(
        ("Until it exists, an empty table with these columns", "아직 없으면 이 열을 가진 빈 표로 대신"),
        [],
        help=("Without them, a missing table is an error.", "비워 두면 표가 없을 때 오류가 납니다."),
    )


@node(
    "table.load",
    title=("Read stored table", "저장된 표 읽기"),
    ko="이전 실행이 저장한 표를 읽습니다.",
    icon="database-export",
    keywords=("seen", "history", "remembered", "저장", "누적", "기록", "불러오기"),
    summary=("name",),
    effect=Effect.READ,
    volatile=True,
    **TABLE_NODE,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Read a table that earlier runs have stored."""
    if found := await db(naming.open_in_run, ctx.user_id, ctx.run_id, "use", StoredTable, params.name):
        return TableOutput(table=await data.describe(ctx.files, found.blob_id))
    if not params.columns:
        raise naming.missing(params.name, "stored table", "표")
    return TableOutput(table=await data.from_rows(ctx.files, [], params.columns))
