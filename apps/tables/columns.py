"""A column as an operand, with an error that explains itself where its type does not fit."""

from apps.common.errors import UserError
from apps.tables.arithmetic import Value, alike
from apps.tables.relation import NUMERIC, Relation, quote
from apps.tables.sandbox import Sandbox

UNTYPED = '"NULL"'
_KOREAN_KINDS = {
    "text": "텍스트",
    "integer": "정수",
    "decimal": "소수",
    "float": "실수",
    "boolean": "참/거짓",
    "date": "날짜",
    "datetime": "날짜와 시간",
    "time": "시각",
    "json": "JSON",
}


def korean(kind: str) -> str:
    return _KOREAN_KINDS[kind]


def operand(box: Sandbox, table: Relation, name: str, alias: str = "") -> Value:
    """A text column with no value in it, as a file with only its header gives, may stand for any type."""
    sql = f"{alias}.{quote(name)}" if alias else quote(name)
    if table.kind(name) == "text" and not box.fetch(f"FROM {table.sql} WHERE {quote(name)} IS NOT NULL LIMIT 1"):
        return Value(sql, UNTYPED)
    return Value(sql, table.types[name])


def unify(*values: Value) -> list[Value] | None:
    """`alike`, where some values may have no type."""
    typed = alike(*[value for value in values if value.type != UNTYPED] or [Value("NULL", "VARCHAR")])
    return [value.cast(typed[0].type) for value in values] if typed else None


def number_column(box: Sandbox, table: Relation, name: str, field: str) -> Value:
    value = operand(box, table, name)
    if value.type == UNTYPED:
        return value.cast("BIGINT")
    if value.kind in NUMERIC:
        return value
    text = f"CAST({value.sql} AS VARCHAR)"
    odd = f"TRY_CAST(replace({text}, ',', '') AS DOUBLE) IS NULL AND {text} IS NOT NULL"
    example = box.fetch(f"SELECT coalesce(first({text}) FILTER ({odd}), min({text}), '') FROM {table.sql}")[0][0][:80]
    raise UserError(
        f"Column “{name}” is {value.kind}, not numbers: it holds “{example}”. Change its type first.",
        ko=f"“{name}” 열은 숫자가 아니라 {korean(value.kind)}입니다(예: “{example}”). 먼저 형식을 바꾸세요.",
        code="table.not_a_number",
        field=field,
    )
