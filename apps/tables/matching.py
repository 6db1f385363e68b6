"""Matching the rows of two tables by key, for joins and comparisons. In SQL the tables are `a` and `b`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from apps.tables.arithmetic import Value
from apps.tables.columns import korean, operand, unify
from apps.tables.relation import Relation, as_text_sql
from apps.tables.sandbox import Sandbox
from apps.tables.wiring import TRANSFORM, TableValue, column_param, table_param
from apps.workflows.sdk import NodeParams, UserError, param

TWO_TABLES: dict[str, Any] = {
    **TRANSFORM,
    "in_ports": ("left", "right"),
    "port_titles": {"left": ("Left", "왼쪽"), "right": ("Right", "오른쪽")},
}


class Pair(NodeParams):
    left: str = column_param(("Left column", "왼쪽 열"), source="left")
    right: str = column_param(("Right column", "오른쪽 열"), "", source="right")


class TwoTableParams(NodeParams):
    on: list[Pair] = param(("Match rows by", "기준 열"), min_length=1)
    loose: bool = param(
        ("Ignore case, spaces and leading zeros", "대소문자, 공백, 앞자리 0 무시"),
        False,
        help=("Then “0150” matches 150.", "켜면 “0150”과 150이 일치합니다."),
    )
    left: TableValue = table_param(("Left table", "왼쪽 표"))
    right: TableValue = table_param(("Right table", "오른쪽 표"))


@dataclass(frozen=True)
class Paired:
    left: str  # the columns' names
    right: str
    a: Value  # their values, in one type
    b: Value
    a_key: str  # what is compared
    b_key: str

    @property
    def either(self) -> str:
        return f"coalesce({self.a.sql}, {self.b.sql})"


def pair_up(
    box: Sandbox, left: Relation, right: Relation, pairs: Sequence[Pair], loose: bool, field: str
) -> list[Paired]:
    result = []
    for pair in pairs:
        names = left.find(pair.left, field), right.find(pair.right or pair.left, field)
        values = [operand(box, left, names[0], "a"), operand(box, right, names[1], "b")]
        unified = unify(*values)
        if not unified and not loose:
            raise UserError(
                f"“{names[0]}” is {values[0].kind} on the left, and “{names[1]}” is {values[1].kind} on the right. "
                "Change the type of one, or turn on “Ignore case, spaces and leading zeros” (loose).",
                ko=f"왼쪽의 “{names[0]}”은(는) {korean(values[0].kind)}, 오른쪽의 “{names[1]}”은(는) "
                f"{korean(values[1].kind)}입니다. 한쪽의 형식을 바꾸거나 “대소문자, 공백, 앞자리 0 무시”를 켜세요.",
                code="table.type_mismatch",
                field=field,
            )
        a, b = unified or [Value(as_text_sql(value.sql, value.type, shortest=True), "VARCHAR") for value in values]
        keys = [_loosened(side.sql) if loose and side.kind == "text" else side.sql for side in (a, b)]
        result.append(Paired(*names, a, b, *keys))
    return result


def _loosened(sql: str) -> str:
    return rf"regexp_replace(regexp_replace(lower({sql}), '[\s\pZ]', '', 'g'), '^0+(\d)', '\1')"


def on_sql(keys: Sequence[Paired]) -> str:
    return " AND ".join(f"{key.a_key} = {key.b_key}" for key in keys)


def repeated_key(box: Sandbox, table: Relation, alias: str, keys: Sequence[str]) -> str | None:
    """A key that several rows have, if there is one."""
    listed, present = ", ".join(keys), " AND ".join(f"{key} IS NOT NULL" for key in keys)
    found = box.fetch(
        f"SELECT {listed} FROM {table.sql} {alias} WHERE {present} GROUP BY ALL HAVING count(*) > 1 LIMIT 1"
    )
    return ", ".join(map(str, found[0]))[:80] if found else None
