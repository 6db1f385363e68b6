from typing import Literal

from apps.tables.aggregates import Function, aggregate_sql, function_param, positions
from apps.tables.relation import TEMPORAL, Relation, as_text_sql, literal, quote, select_list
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
    param,
)

MOST_NEW_COLUMNS = 500
PERIOD_LABELS = {
    "day": "strftime({0}, '%Y-%m-%d')",
    "week": "strftime(date_trunc('week', {0}), '%Y-%m-%d')",
    "month": "strftime({0}, '%Y-%m')",
    "quarter": "year({0}) || '-Q' || quarter({0})",
    "year": "strftime({0}, '%Y')",
}


class Params(TableParams):
    rows: list[str] = columns_param(("One row for each", "행이 될 열"), [])
    columns: str = column_param(("One column for each", "열이 될 열"))
    period: Literal["none", "day", "week", "month", "quarter", "year"] = param(
        ("Group dates by", "날짜 묶음 단위"),
        "none",
        choices={
            "none": ("Do not group", "묶지 않음"),
            "day": ("Day", "일"),
            "week": ("Week, from Monday", "주(월요일부터)"),
            "month": ("Month", "월"),
            "quarter": ("Quarter", "분기"),
            "year": ("Year", "연"),
        },
    )
    function: Function = function_param()
    values: str = column_param(("Values", "값"), "")


def label_sql(table: Relation, column: str, period: str) -> str:
    if period == "none":
        return as_text_sql(quote(column), table.types[column])
    if table.kind(column) not in TEMPORAL:
        raise UserError(
            f"“{column}” does not hold dates. Change its type to date first, or do not group it.",
            ko=f"“{column}”은(는) 날짜 열이 아닙니다. 먼저 날짜로 바꾸거나 묶지 마세요.",
            field="period",
        )
    return PERIOD_LABELS[period].format(quote(column))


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
        label = label_sql(table, spread, params.period)
        found = box.fetch(
            f"SELECT {label} FROM {table.sql} GROUP BY 1 ORDER BY min({quote(spread)}) LIMIT {MOST_NEW_COLUMNS + 1}"
        )
        if len(found) > MOST_NEW_COLUMNS:
            raise UserError(
                f"“{spread}” has more than {MOST_NEW_COLUMNS} different values, which would each be a column.",
                ko=f"“{spread}” 열의 값이 {MOST_NEW_COLUMNS}가지를 넘어 열로 펼칠 수 없습니다.",
                field="columns",
            )
        if not found:
            return f"SELECT {select_list(keys or [(spread, label)])} FROM {table.sql}"
        # Each cell is worked out once, and then put in its column. "" and an empty value get a column each.
        value = aggregate_sql(box, table, params.function, params.values, "values")
        numbered = [(f"k{index}", sql) for index, (_, sql) in enumerate(keys)]
        cells = select_list([*numbered, ("tag", f"coalesce('=' || {label}, '')"), ("cell", value)])
        tags = ", ".join(f"{literal('' if text is None else '=' + text)} AS c{at}" for at, (text,) in enumerate(found))
        absent = "0" if params.function in ("count", "count_distinct") else "NULL"
        columns = [(name, key) for (name, _), (key, _) in zip(keys, numbered, strict=True)]
        columns += [(text or "(empty)", f"coalesce(c{at}, {absent})") for at, (text,) in enumerate(found)]
        return (
            f"SELECT {select_list(columns)} FROM (PIVOT (SELECT {cells} FROM {table.numbered} GROUP BY "
            f"{positions(len(keys) + 1)}) ON tag IN ({tags}) USING first(cell)) ORDER BY {positions(len(keys) or 1)}"
        )

    return await transform(ctx, params, sql)
