"""Ways to make one value of a group's rows."""

from decimal import Decimal
from typing import Any, Literal

from apps.tables import arithmetic
from apps.tables.arithmetic import Value, decimal_type
from apps.tables.columns import number_column
from apps.tables.relation import Relation, as_text_sql, quote, scale_of
from apps.tables.sandbox import Sandbox
from apps.workflows.sdk import UserError, param

Function = Literal["sum", "count", "count_distinct", "average", "median", "min", "max", "first", "last", "join"]
_TITLES = {
    "sum": ("Sum", "합계"),
    "count": ("Count", "개수"),
    "count_distinct": ("Count of different values", "고유 값 개수"),
    "average": ("Average", "평균"),
    "median": ("Median", "중앙값"),
    "min": ("Smallest", "최솟값"),
    "max": ("Largest", "최댓값"),
    "first": ("First", "첫 값"),
    "last": ("Last", "마지막 값"),
    "join": ("All values, joined", "모든 값 이어 붙이기"),
}


def function_param(**more: Any) -> Any:
    return param(("Calculation", "계산"), "sum", choices=_TITLES, **more)


def aggregate_sql(box: Sandbox, table: Relation, function: Function, column: str, field: str) -> str:
    """For a query over `table.numbered`. Without a column, `count` counts rows."""
    if not column:
        if function == "count":
            return "count(*)"
        raise UserError("Choose the column to calculate with.", ko="계산할 열을 고르세요.", field=field)
    name = table.find(column, field)
    cell = quote(name)
    if function in ("sum", "average", "median"):
        value = number_column(box, table, name, field)
        exact, scale = value.kind != "float", scale_of(value.type)
        if function == "median":
            pair = f"quantile_disc({value.sql}, {arithmetic.MIDDLES})"
            both = arithmetic.add(Value(f"({pair})[1]", value.type), "+", Value(f"({pair})[2]", value.type))
            return arithmetic.multiply(both, arithmetic.number(Decimal("0.5"))).sql
        total = Value(f"sum({value.sql})", decimal_type(scale) if exact else "DOUBLE")
        if function == "sum":
            return total.sql
        return arithmetic.divide(total, Value(f"nullif(count({cell}), 0)", "BIGINT")).sql
    return {
        "count_distinct": f"count(DISTINCT {cell})",
        "first": f"arg_min({cell}, {table.position})",
        "last": f"arg_max({cell}, {table.position})",
        "join": f"string_agg({as_text_sql(cell, table.types[name])}, ', ' ORDER BY {table.position})",
    }.get(function, f"{function}({cell})")


def positions(count: int) -> str:
    """The first columns of a query, for its GROUP BY or ORDER BY."""
    return ", ".join(str(index + 1) for index in range(count))
