"""A query and its expressions, as one statement with bound values. DuckDB and Postgres share this syntax."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from apps.common import exact_json
from apps.common.errors import UserError
from apps.workflows.sdk import Interpolated
from apps.workflows.sdk.handles import is_table

_HOLE = "\0"
_TOKEN = re.compile(
    r"""(?P<comment>--[^\n\r]*|/\*.*?\*/)
    |(?P<escaped>\be'(?:[^'\\]|\\.|'')*')
    |(?:\b(?P<type>date|time|timestamp|timestamptz|interval)\s*)?'(?P<text>(?:[^']|'')*)'
    |(?P<tag>\$(?:[^\W\d]\w*)?\$)(?P<raw>.*?)(?P=tag)
    |"(?P<name>(?:[^"]|"")*)"
    |(?P<list>\b(?P<negated>not\s+)?in\s*\(\s*\x00\s*\))
    |\x00""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


def bind(query: Interpolated, name_table: Callable[[str], str] | None = None) -> tuple[str, list[Any]]:
    """The statement, with `$1` and so on, and their values. `name_table` gives a table's SQL name, from its id."""
    remaining = iter(query.values)
    values: list[Any] = []

    def placeholder(value: Any) -> str:
        if name_table and is_table(value):
            return name_table(value["id"])
        values.append(exact_json.dumps(value) if isinstance(value, dict) else value)
        return f" ${len(values)} "

    def filled(text: str) -> str:
        return re.sub(_HOLE, lambda _: as_text(next(remaining)), text)

    def replace(token: re.Match[str]) -> str:
        if token["comment"]:
            for _ in range(token[0].count(_HOLE)):
                next(remaining)
            return " "
        if _HOLE not in token[0]:
            return token[0]
        if token["escaped"]:
            raise UserError(
                "An expression cannot stand inside an E'…' string. Remove the E.",
                ko="E'…' 문자열 안에는 표현식을 쓸 수 없습니다. E를 지우세요.",
                field="query",
            )
        if token["name"]:
            return '"' + filled(token["name"].replace('""', '"')).replace('"', '""').replace(_HOLE, "") + '"'
        if token["text"] or token["raw"]:
            bound = placeholder(filled(token["raw"] or token["text"].replace("''", "'")))
            return f"CAST({bound} AS {token['type']})" if token["type"] else bound
        value = next(remaining)
        if not token["list"]:
            return placeholder(value)
        among = "NOT IN" if token["negated"] else "IN"
        if name_table and is_table(value):
            return f"{among} (FROM {placeholder(value)})"
        if value != []:
            return f"{among} ({', '.join(map(placeholder, value if isinstance(value, list) else [value]))})"
        # Neither dialect takes empty brackets.
        return f"{among} []" if name_table else "<> ALL('{}')" if token["negated"] else "= ANY('{}')"

    text = _HOLE.join(piece.replace(_HOLE, "") for piece in query.pieces)
    return _TOKEN.sub(replace, text).strip().rstrip("; \t\r\n"), values


def as_text(value: Any) -> str:
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value if isinstance(value, str) else "" if value is None else exact_json.dumps(value)
