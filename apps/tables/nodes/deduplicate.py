from typing import Literal

from apps.tables.relation import Relation, quote
from apps.tables.sandbox import Sandbox
from apps.tables.wiring import TRANSFORM, TableOutput, TableParams, columns_param, transform
from apps.workflows.sdk import (
    Context,
    node,
    param,
)


class Params(TableParams):
    columns: list[str] = columns_param(
        ("Rows are the same if they agree in", "중복을 판단할 열"),
        [],
        help=("Leave it empty to compare whole rows.", "비워 두면 행 전체를 비교합니다."),
    )
    keep: Literal["first", "last"] = param(
        ("Keep", "남길 행"), "first", choices={"first": ("The first", "첫 행"), "last": ("The last", "마지막 행")}
    )


@node(
    "table.deduplicate",
    title=("Remove duplicates", "중복 제거"),
    ko="중복된 행을 하나만 남깁니다.",
    icon="copy-off",
    keywords=("distinct", "unique", "dedupe", "고유"),
    summary=("columns",),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Keep one of each set of equal rows."""

    def sql(_: Sandbox, table: Relation) -> str:
        keys = ", ".join(quote(table.find(name, "columns")) for name in params.columns) or table.columns
        pick = "min" if params.keep == "first" else "max"
        kept = f"SELECT {pick}({table.position}) FROM {table.numbered} GROUP BY {keys}"
        return (
            f"SELECT {table.columns} FROM {table.numbered} WHERE {table.position} IN ({kept}) ORDER BY {table.position}"
        )

    return await transform(ctx, params, sql)
