from apps.tables.aggregates import Function, aggregate_sql, function_param
from apps.tables.relation import Relation, as_text_sql, literal, quote, select_list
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
    UserError,
    node,
)

MOST_NEW_COLUMNS = 500


class Params(TableParams):
    rows: list[str] = columns_param(("One row for each", "행이 될 열"), [])
    columns: str = column_param(("One column for each", "열이 될 열"))
    function: Function = function_param()
    values: str = column_param(("Values", "값"), "")


@node(
    "table.pivot",
    title=("Pivot", "피벗"),
    ko="한 열의 값들을 열로 펼쳐 교차표를 만듭니다.",
    icon="table-options",
    keywords=("crosstab", "wide", "spread", "피벗 테이블", "교차표"),
    summary=("rows", "columns"),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Spread a column's values across columns, as a pivot table does."""

    def sql(box: Sandbox, table: Relation) -> str:
        keys = [(name, quote(name)) for name in dict.fromkeys(table.find(name, "rows") for name in params.rows)]
        spread = table.find(params.columns, "columns")
        label = as_text_sql(quote(spread), table.types[spread])
        found = box.fetch(
            f"SELECT {label} FROM {table.sql} GROUP BY 1 ORDER BY min({quote(spread)}) LIMIT {MOST_NEW_COLUMNS + 1}"
        )
        if len(found) > MOST_NEW_COLUMNS:
            raise UserError(
                f"“{spread}” has more than {MOST_NEW_COLUMNS} different values, which would each be a column.",
                ko=f"“{spread}” 열의 값이 {MOST_NEW_COLUMNS}가지를 넘어 열로 펼칠 수 없습니다.",
                field="columns",
            )
        cells = []
        for (text,) in found:
            where = f"{label} IS NULL" if text is None else f"{label} = {literal(text)}"
            cells.append(
                (text or "(empty)", aggregate_sql(box, table, params.function, params.values, "values", where))
            )
        numbers = ", ".join(str(index + 1) for index in range(len(keys)))
        grouping = f"GROUP BY {numbers} ORDER BY {numbers}" if keys else ""
        return f"SELECT {select_list(keys + cells or [(spread, label)])} FROM {table.numbered} {grouping}"

    return await transform(ctx, params, sql)
