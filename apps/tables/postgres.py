"""A Postgres query's result, streamed into a table. Values travel as the server's own text, so no digit is lost."""

import asyncio
import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from apps.connections.opening import Opened
from apps.tables import parquet
from apps.tables.connection_kinds import Postgres
from apps.tables.records import EMPTY_TEXT, number_type, restored_sql
from apps.tables.relation import Relation, check_width, select_list, unique_names
from apps.tables.sandbox import Sandbox
from apps.tables.staging import Staged

_BATCH = 2000
_TYPES = {
    **dict.fromkeys(("int2", "int4", "int8"), "BIGINT"),
    **dict.fromkeys(("float4", "float8"), "DOUBLE"),
    **dict.fromkeys(("json", "jsonb"), "JSON"),
    "numeric": "numeric",
    "bool": "BOOLEAN",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "timestamptz": "TIMESTAMP WITH TIME ZONE",
}


async def spool(
    connection: Opened[Postgres], statement: str, values: Sequence[Any], target: Path, progress: Callable[[int], None]
) -> dict[str, str]:
    """Write the rows as CSV, and return the columns' types."""
    import psycopg
    from psycopg.types.string import TextLoader

    async with connection.settings.connect(connection.trusted) as database:
        await database.execute("SET LOCAL DateStyle = ISO")
        # A cursor on the server takes a single SELECT and nothing else.
        cursor = psycopg.AsyncRawServerCursor(database, "result")
        for known in database.adapters.types:
            for oid in (known.oid, known.array_oid):
                cursor.adapters.register_loader(oid, TextLoader)
        async with cursor:
            await cursor.execute(statement.encode(), values)
            columns = cursor.description or []
            check_width(len(columns))
            with target.open("w", encoding="utf-8", newline="") as file:
                writer, done = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n"), 0
                while rows := await cursor.fetchmany(_BATCH):
                    marked = (
                        [EMPTY_TEXT if cell == "" else cell for cell in row] if "" in row else row for row in rows
                    )
                    await asyncio.to_thread(writer.writerows, marked)
                    progress(done := done + len(rows))
    names = unique_names(column.name for column in columns)
    kinds = [_TYPES.get(column.type_display.partition("(")[0], "VARCHAR") for column in columns]
    arrays = [column.type_display.endswith("]") for column in columns]
    return {name: "VARCHAR" if array else kind for name, kind, array in zip(names, kinds, arrays, strict=True)}


def typed_table(box: Sandbox, spooled: Path, types: dict[str, str]) -> Relation:
    types = dict(types or {"value": "VARCHAR"})
    source = Staged(box.admit(spooled), len(types)).sql
    for index, name in enumerate(types):
        if types[name] == "numeric":  # it may have any number of digits, or be NaN
            whole, scale, special = box.fetch(
                f"SELECT max(length(split_part(c{index}, '.', 1))), max(length(split_part(c{index}, '.', 2))), "
                f"bool_or(regexp_matches(c{index}, '[NI]')) FROM {source}"
            )[0]
            types[name] = (not special and number_type(whole or 1, scale or 0)) or "VARCHAR"
    columns = select_list((name, restored_sql(index, sql_type)) for index, (name, sql_type) in enumerate(types.items()))
    return parquet.copy(box, f"SELECT {columns} FROM {source}", types)
