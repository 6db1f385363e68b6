from typing import Any

from apps.tables import data
from apps.tables.relation import find_name
from apps.tables.wiring import TRANSFORM, TableParams, column_param, input_table
from apps.workflows.sdk import Context, NodeOutputs, node

MOST_ITEMS = 100_000


class Params(TableParams):
    column: str = column_param(
        ("Only this column", "이 열만"), "", help=("Leave it empty for whole rows.", "비워 두면 행 전체를 담습니다.")
    )


class Outputs(NodeOutputs):
    items: list[Any]


@node(
    "table.to_list",
    title=("Table to list", "표를 목록으로"),
    ko="표의 모든 행, 또는 한 열의 값을 목록으로 만듭니다.",
    icon="list",
    keywords=("json", "rows", "records", "array", "배열", "변환"),
    summary=("column",),
    **TRANSFORM | {"gives": None},
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Make a list of all of a table's rows, or of one column's values."""
    table = await input_table(ctx, params.table)
    if not params.column:
        return Outputs(items=await data.rows(ctx.files, table, MOST_ITEMS))
    name = find_name(params.column, (column.name for column in table.columns), "column")
    return Outputs(items=[row[name] for row in await data.rows(ctx.files, table, MOST_ITEMS, [name])])
