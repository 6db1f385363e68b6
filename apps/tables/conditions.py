"""Conditions on columns and orders of rows, for the nodes and the grid."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

from apps.tables import arithmetic
from apps.tables.arithmetic import Value
from apps.tables.binding import as_text
from apps.tables.columns import UNTYPED, korean, operand, unify
from apps.tables.reading import dates, numbers
from apps.tables.reading.cells import narrow, tidy
from apps.tables.relation import NUMERIC, TEMPORAL, Relation, as_text_sql, literal, quote
from apps.tables.sandbox import Sandbox
from apps.tables.wiring import column_param
from apps.workflows.sdk import NodeParams, UserError, param

Operator = Literal[
    "=", "!=", ">", ">=", "<", "<=", "contains", "not_contains", "starts_with", "ends_with", "in", "not_in",
    "matches", "empty", "not_empty",
]  # fmt: skip
_OPERATORS = {
    "=": ("is", "같음"),
    "!=": ("is not", "같지 않음"),
    ">": ("is more than", "초과"),
    ">=": ("is at least", "이상"),
    "<": ("is less than", "미만"),
    "<=": ("is at most", "이하"),
    "contains": ("contains", "포함"),
    "not_contains": ("does not contain", "포함하지 않음"),
    "starts_with": ("starts with", "다음으로 시작"),
    "ends_with": ("ends with", "다음으로 끝남"),
    "in": ("is one of (a, b, c)", "다음 중 하나 (a, b, c)"),
    "not_in": ("is none of (a, b, c)", "다음에 없음 (a, b, c)"),
    "matches": ("matches the pattern", "정규식과 일치"),
    "empty": ("is empty", "비어 있음"),
    "not_empty": ("is not empty", "비어 있지 않음"),
}
_OPPOSITES = {"!=": "=", "not_contains": "contains", "not_in": "in", "not_empty": "empty"}


class Condition(NodeParams):
    column: str = column_param(("Column", "열"))
    operator: Operator = param(("Condition", "조건"), "=", choices=_OPERATORS)
    value: Any = param(
        ("Value", "값"), "", widget="text", show_if={"operator": [name for name in _OPERATORS if "empty" not in name]}
    )


class SortKey(NodeParams):
    column: str = column_param(("Column", "열"))
    descending: bool = param(("Largest first", "내림차순"), False)


def order_sql(table: Relation, keys: Sequence[SortKey]) -> str:
    """For `table.numbered`. Empty values come last, and ties keep their order."""
    parts = [f"{quote(table.find(key.column, 'by'))} {'DESC' if key.descending else 'ASC'} NULLS LAST" for key in keys]
    return ", ".join([*parts, table.position])


def where_sql(box: Sandbox, table: Relation, conditions: Sequence[Condition], match: str = "all") -> str:
    tests = []
    for condition in conditions:
        name = table.find(condition.column, "conditions")
        operator = _OPPOSITES.get(condition.operator, condition.operator)
        test = _test(name, operand(box, table, name), operator, condition.value)
        # An empty cell is not "Seoul", so "is not" keeps it.
        tests.append(f"NOT coalesce({test}, false)" if condition.operator in _OPPOSITES else f"({test})")
    return (" AND " if match == "all" else " OR ").join(tests) or "true"


def _test(name: str, column: Value, operator: str, value: Any) -> str:
    text = as_text_sql(column.sql, column.type)
    if operator == "empty" or (operator == "=" and value in ("", None)):
        return f"{column.sql} IS NULL OR {text} = ''" if column.kind == "text" else f"{column.sql} IS NULL"
    if column.type == UNTYPED:
        return "false"
    if operator in ("contains", "starts_with", "ends_with"):
        return f"{operator}(lower({text}), lower({literal(as_text(value))}))"
    if operator == "matches":
        return f"regexp_matches({text}, {literal(as_text(value))})"
    if operator == "in":
        items = value if isinstance(value, list) else filter(str.strip, re.split(r"[,\n]", as_text(value)))
        constants = [_constant(name, column, item) for item in items if item is not None]
        subject, *others = unify(column, *constants) or [column, *constants]
        return f"{subject.sql} IN [{', '.join(other.sql for other in others)}]" if others else "false"
    if operator != "=" and column.kind == "text" and numbers.marks_of(as_text(value)):
        raise _mismatch(name, column, value)  # as text, 9 would be more than 30
    constant = _constant(name, column, value)
    if column.kind == "datetime" and constant.kind == "date":
        column = column.cast("DATE")  # "at most 31 January" takes in all of that day
    left, right = unify(column, constant) or (column, constant)
    return f"{left.sql} {operator} {right.sql}"


def _constant(name: str, column: Value, value: Any) -> Value:
    text = narrow(as_text(value))
    if column.kind in NUMERIC:
        if isinstance(value, int | Decimal) and not isinstance(value, bool):
            return arithmetic.number(value)
        if "." in numbers.marks_of(text, zeros=True):
            return arithmetic.number(numbers.value_of(text, "."))
    elif column.kind in TEMPORAL:
        if (form := dates.date_form([text], None, asked=True)) and not form.doubt:
            return Value(form.sql(literal(text)), form.sql_type)
    elif column.kind == "boolean":
        if text.lower() in ("true", "false"):
            return Value(text, "BOOLEAN")
    else:
        return Value(literal(tidy(as_text(value))), "VARCHAR")
    raise _mismatch(name, column, value)


def _mismatch(name: str, column: Value, value: Any) -> UserError:
    shown = as_text(value)[:80]
    return UserError(
        f"Column “{name}” is {column.kind}, and cannot be compared with “{shown}”. Change the value or its type.",
        ko=f"“{name}” 열은 {korean(column.kind)} 형식이라 “{shown}”과(와) 비교할 수 없습니다. 값이나 형식을 바꾸세요.",
        code="table.type_mismatch",
        field="conditions",
    )
