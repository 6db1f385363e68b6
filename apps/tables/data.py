"""What other apps do with tables. A table is given as its handle or its id; `files` decides who may read it."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from typing import Any

from apps.common.errors import UserError
from apps.tables import parquet, records
from apps.tables.querying import query
from apps.tables.reading.options import ReadOptions
from apps.tables.reading.reader import read_file
from apps.tables.relation import quote, select_list
from apps.tables.session import session
from apps.workflows.sdk import Files, Table

__all__ = ["ReadOptions", "add_columns", "batches", "describe", "from_rows", "page", "query", "read_file", "rows"]

Row = dict[str, Any]


async def describe(files: Files, table_id: str) -> Table:
    """The handle of a stored table."""
    async with session(files, interactive=True) as work:
        return Table(id=table_id, **await work.run(parquet.summarise, await work.open(table_id)))


async def page(
    files: Files, table: Table | str, offset: int = 0, limit: int = 100, columns: Sequence[str] = ()
) -> list[Row]:
    """Some rows, with all columns or the given ones."""
    async with session(files, interactive=True) as work:
        return await work.rows((await work.open(table)).slice_sql(offset, limit, columns))


async def batches(
    files: Files, table: Table | str, size: int = 5000, columns: Sequence[str] = ()
) -> AsyncIterator[list[Row]]:
    """All rows in order, a batch at a time. Nothing is held between batches, so take as long as you need."""
    offset = 0
    while batch := await page(files, table, offset, size, columns):
        yield batch
        if len(batch) < size:
            return
        offset += size


async def rows(files: Files, table: Table | str, limit: int, columns: Sequence[str] = ()) -> list[Row]:
    """All rows. More than `limit` is an error, never a truncation."""
    async with session(files) as work:
        source = await work.open(table)
        if (count := await work.run(parquet.count, source)) > limit:
            raise UserError(
                f"The table has {count:,} rows, and at most {limit:,} can be used here. Filter or group it first.",
                ko=f"표에 {count:,}행이 있지만 여기서는 {limit:,}행까지 쓸 수 있습니다. 먼저 거르거나 집계하세요.",
                code="table.too_many_rows",
            )
        return await work.rows(f"SELECT {source.chosen(columns)} FROM {source.sql}")


async def from_rows(files: Files, rows: Iterable[Mapping[str, Any]], columns: Iterable[str] = ()) -> Table:
    """A new table. `columns` come first, and exist even if there are no rows."""
    async with session(files) as work:
        return await work.store(await work.run(records.from_records, rows, columns))


async def add_columns(
    files: Files,
    table: Table | str,
    values: Sequence[Mapping[str, Any] | None],
    columns: Iterable[str] = (),
) -> Table:
    """The table with `values[i]` added to row i. A row whose entry is None, or which has none, is left out.

    The old columns keep their types. A new column whose name is taken is numbered.
    """
    async with session(files) as work:
        source = await work.open(table)
        numbered = ({**row, "\x01": index} for index, row in enumerate(values) if row is not None)
        added = await work.run(records.from_records, numbered, ["\x01", *columns])
        number, *new = added.types
        old = [(name, f"a.{quote(name)}") for name in source.types]
        return await work.save(
            f"SELECT {select_list([*old, *((name, f'b.{quote(name)}') for name in new)])} "
            f"FROM {source.numbered} a JOIN {added.sql} b ON a.{source.position} = CAST(b.{quote(number)} AS BIGINT) "
            f"ORDER BY a.{source.position}"
        )
