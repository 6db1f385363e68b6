"""Between queries, Parquet files and plain rows. All of it blocks."""

import datetime
import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from apps.common import exact_json
from apps.common.errors import UserError
from apps.tables.relation import Relation, check_width, kind_of, literal, quote, scale_of
from apps.tables.sandbox import Sandbox
from apps.workflows.sdk import PREVIEW_ROWS

CELLS_PER_ROW_GROUP = 2_000_000  # a row group is built in memory


def describe(box: Sandbox, sql: str, values: Sequence[Any] = ()) -> dict[str, str]:
    return {name: sql_type for name, sql_type, *_ in box.fetch(f"DESCRIBE SELECT * FROM ({sql}\n)", values)}


def open_file(box: Sandbox, source: Path) -> Relation:
    import duckdb

    path = box.admit(source, ".parquet")
    try:
        types = describe(box, f"FROM {Relation(path, {}).sql}")
    except duckdb.Error as error:
        raise UserError(
            "This is not a table, or its Parquet file is damaged.",
            ko="표가 아니거나 Parquet 파일이 손상되었습니다.",
            code="table.corrupt",
        ) from error
    check_width(len(types))
    return Relation(path, types)


def write(box: Sandbox, sql: str, values: Sequence[Any] = ()) -> Relation:
    types = describe(box, sql, values)
    check_width(len(types))
    stored = {name: _stored_type(sql_type) for name, sql_type in types.items()}
    columns = ", ".join(
        quote(name) if stored[name] == types[name] else f"CAST({quote(name)} AS {stored[name]}) AS {quote(name)}"
        for name in types
    )
    return copy(box, f"SELECT {columns} FROM ({sql}\n)", stored, values)


def copy(box: Sandbox, sql: str, types: dict[str, str], values: Sequence[Any] = ()) -> Relation:
    """`write`, for a query whose types are known and fit for Parquet."""
    path = box.new_path(".parquet")
    group = min(122_880, max(2048, CELLS_PER_ROW_GROUP // len(types)))
    box.execute(f"COPY ({sql}) TO {literal(path)} (FORMAT parquet, ROW_GROUP_SIZE {group})", values)
    return Relation(path, types)


def _stored_type(sql_type: str) -> str:
    if sql_type in ('"NULL"', "BIGNUM", "BIT", "INTERVAL") or sql_type.startswith("ENUM"):
        return "VARCHAR"
    # Parquet would hold a 128-bit integer, such as any sum of integers, as a float.
    return re.sub(r"\bU?HUGEINT\b", "DECIMAL(38,0)", sql_type)


def count(box: Sandbox, table: Relation) -> int:
    return box.fetch(f"SELECT count(*) FROM {table.sql}")[0][0]


def summarise(box: Sandbox, table: Relation) -> dict[str, Any]:
    """All of a handle but its id."""
    rows = plain_rows(box, f"FROM {table.sql} LIMIT {PREVIEW_ROWS}")
    return {
        "columns": [{"name": name, "type": table.kind(name)} for name in table.types],
        "row_count": len(rows) if len(rows) < PREVIEW_ROWS else count(box, table),
        "rows": rows,
    }


def plain_rows(box: Sandbox, sql: str, values: Sequence[Any] = ()) -> list[dict[str, Any]]:
    result = box.execute(sql, values)
    names = [column[0] for column in result.description]
    converters = [(column[0], _converter(str(column[1]))) for column in result.description]
    rows = [dict(zip(names, row, strict=True)) for row in result.fetchall()]
    for name, convert in converters:
        if convert:
            for row in rows:
                if row[name] is not None:
                    row[name] = convert(row[name])
    return rows


def _converter(sql_type: str) -> Callable[[Any], Any] | None:
    if sql_type in ("VARCHAR", "BIGINT", "INTEGER", "BOOLEAN"):
        return None
    if sql_type in ("JSON", "DATE"):
        return _parsed if sql_type == "JSON" else str
    if kind_of(sql_type) == "integer":
        return int
    if kind_of(sql_type) == "decimal":
        # Amounts keep their cents. In longer fractions the zeros only pad a value to the column's longest.
        return _unpadded if scale_of(sql_type) > 2 else None
    return _plain


def _unpadded(number: Decimal) -> Decimal | int:
    text = f"{number:f}".rstrip("0")
    return int(text[:-1]) if text.endswith(".") else Decimal(text)


def _parsed(text: str) -> Any:
    try:
        return exact_json.loads(text)
    except exact_json.DecodeError:  # DuckDB's JSON allows NaN
        return text


def _plain(value: Any) -> Any:
    match value:
        case datetime.date() | datetime.time():
            return value.isoformat()
        case float():
            return Decimal(repr(value)) if math.isfinite(value) else str(Decimal(value))
        case list() | tuple():
            return [_plain(item) for item in value]
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
    return exact_json.plain(value)
