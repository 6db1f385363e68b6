from typing import Literal

from apps.tables.conditions import Condition, where_sql
from apps.tables.relation import Relation
from apps.tables.sandbox import Sandbox
from apps.tables.wiring import TRANSFORM, TableOutput, TableParams, transform
from apps.workflows.sdk import (
    Context,
    node,
    param,
)


class Params(TableParams):
    conditions: list[Condition] = param(("Keep rows where", "남길 행의 조건"), min_length=1)
    match: Literal["all", "any"] = param(
        ("With several conditions", "조건이 여러 개일 때"),
        "all",
        choices={"all": ("All must hold", "모두 만족"), "any": ("One is enough", "하나라도 만족")},
    )


@node(
    "table.filter",
    title=("Filter rows", "행 거르기"),
    ko="조건에 맞는 행만 남깁니다.",
    icon="filter",
    keywords=("where", "remove rows", "필터", "조건", "행 삭제"),
    summary=("conditions",),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Keep the rows that meet conditions."""

    def sql(box: Sandbox, table: Relation) -> str:
        return f"FROM {table.sql} WHERE {where_sql(box, table, params.conditions, params.match)}"

    return await transform(ctx, params, sql)
