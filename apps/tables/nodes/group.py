from apps.tables.aggregates import Function, aggregate_sql, function_param, positions
from apps.tables.relation import Relation, quote, select_list
from apps.tables.sandbox import Sandbox
from apps.tables.wiring import (
    TRANSFORM,
    TableOutput,
    TableParams,
    column_param,
    columns_param,
    transform,
)
from apps.workflows.sdk import (
    Context,
    NodeParams,
    node,
    param,
)


class Aggregate(NodeParams):
    function: Function = function_param()
    column: str = column_param(("Column", "열"), "")
    name: str = param(("Name of the result", "결과 열 이름"), "")

    @property
    def title(self) -> str:
        return self.name or (f"{self.column}_{self.function}" if self.column else self.function)


class Params(TableParams):
    by: list[str] = columns_param(
        ("Group by", "묶을 열"),
        [],
        help=("Leave it empty for one row of totals.", "비워 두면 전체를 한 행으로 집계합니다."),
    )
    aggregates: list[Aggregate] = param(
        ("Calculate", "계산"), [], help=("With none, rows are counted.", "없으면 행 수를 셉니다.")
    )


@node(
    "table.group",
    title=("Group and total", "그룹별 집계"),
    ko="행을 묶어 합계, 개수, 평균 등을 구합니다.",
    icon="sum",
    keywords=("group by", "aggregate", "sum", "count", "average", "summarize", "합계", "평균", "개수", "요약"),
    summary=("by", "aggregates"),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Group rows, and work out sums, counts, averages and more."""

    def sql(box: Sandbox, table: Relation) -> str:
        keys = [(name, quote(name)) for name in dict.fromkeys(table.find(name, "by") for name in params.by)]
        results = [
            (each.title, aggregate_sql(box, table, each.function, each.column, "aggregates"))
            for each in params.aggregates or [Aggregate(function="count")]
        ]
        grouping = f"GROUP BY {positions(len(keys))} ORDER BY {positions(len(keys))}" if keys else ""
        return f"SELECT {select_list(keys + results)} FROM {table.numbered} {grouping}"

    return await transform(ctx, params, sql)
