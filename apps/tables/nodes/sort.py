from apps.tables.conditions import SortKey, order_sql
from apps.tables.relation import Relation
from apps.tables.sandbox import Sandbox
from apps.tables.wiring import TRANSFORM, TableOutput, TableParams, transform
from apps.workflows.sdk import (
    Context,
    node,
    param,
)


class Params(TableParams):
    by: list[SortKey] = param(("Sort by", "정렬 기준"), [])
    limit: int | None = param(("Keep only the first", "앞에서부터 남길 행 수"), None, ge=0, le=10**12)


@node(
    "table.sort",
    title=("Sort and limit", "정렬과 상위 행"),
    ko="행을 정렬하고, 원하면 앞의 몇 행만 남깁니다.",
    icon="sort-descending",
    keywords=("order", "top", "head", "rank", "sample", "순위", "상위", "오름차순", "내림차순"),
    summary=("by", "limit"),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Sort the rows, and keep only the first ones if you like."""

    def sql(_: Sandbox, table: Relation) -> str:
        limit = "" if params.limit is None else f"LIMIT {params.limit}"
        return f"SELECT {table.columns} FROM {table.numbered} ORDER BY {order_sql(table, params.by)} {limit}"

    return await transform(ctx, params, sql)
