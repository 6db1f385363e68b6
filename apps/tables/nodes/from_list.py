from typing import Any

from apps.tables import data
from apps.tables.reading.json_files import flatten
from apps.tables.wiring import TABLE_NODE, TableOutput
from apps.workflows.sdk import Context, NodeParams, node, param


class Params(NodeParams):
    items: list[Any] = param(
        ("List", "목록"),
        widget="expression",
        help=(
            "Each object becomes a row. Nested objects become columns.",
            "객체 하나가 한 행이 됩니다. 중첩된 객체는 열로 펼칩니다.",
        ),
    )
    columns: list[str] = param(("Columns to have even with no rows", "행이 없어도 만들 열"), [], advanced=True)


@node(
    "table.from_list",
    title=("List to table", "목록을 표로"),
    ko="목록을 표로 바꿉니다.",
    icon="table-import",
    keywords=("json", "rows", "records", "array", "배열", "변환"),
    summary=("items",),
    **TABLE_NODE,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Make a table from a list."""
    return TableOutput(table=await data.from_rows(ctx.files, map(flatten, params.items), params.columns))
