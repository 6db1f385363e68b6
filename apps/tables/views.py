"""A table as the grid shows it: filtered, sorted and paged. All of it blocks."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from apps.common.api import Body
from apps.tables import parquet
from apps.tables.conditions import Condition, SortKey, order_sql, where_sql
from apps.tables.relation import Relation, literal, quote
from apps.tables.sandbox import Sandbox

SAMPLE_ROWS = 2000
TOP_ROWS = 2000  # up to here DuckDB keeps a short list of the best rows; beyond it, it sorts them all


class View(Body):
    where: list[Condition] = Field(default=[], max_length=50)
    search: str = Field(default="", max_length=200, description="Text that any cell of the row must contain.")
    sort: list[SortKey] = Field(default=[], max_length=10)

    @property
    def is_whole(self) -> bool:
        return not (self.where or self.search or self.sort)


def page(box: Sandbox, table: Relation, view: View, offset: int, limit: int) -> tuple[list[dict[str, Any]], int]:
    """Some rows of the view, and how many it has."""
    if view.is_whole:
        return parquet.plain_rows(box, table.slice_sql(offset, limit)), parquet.count(box, table)
    where = _where_sql(box, table, view)
    total = box.fetch(f"SELECT count(*) FROM {table.sql} WHERE {where}")[0][0]
    if offset >= total:
        return [], total
    values: Sequence[Any] = ()
    if view.sort and offset + limit > TOP_ROWS:
        around, values, skipped = _narrow_down(
            box, table, view, where, range(offset, min(offset + limit, total)), total
        )
        where, offset = f"{where} AND {around}", offset - skipped
    return parquet.plain_rows(box, f"{_view_sql(table, view, where)} LIMIT {limit} OFFSET {offset}", values), total


def whole(box: Sandbox, table: Relation, view: View) -> Relation:
    return table if view.is_whole else parquet.write(box, _view_sql(table, view, _where_sql(box, table, view)))


def _narrow_down(
    box: Sandbox, table: Relation, view: View, where: str, wanted: range, total: int
) -> tuple[str, Sequence[Any], int]:
    """A condition for the rows around the wanted ones, its values, and how many rows come before those.

    A sorted sample gives a row on either side of the page, so that only the rows between them need sorting.
    """
    keys = ", ".join(quote(table.find(key.column)) for key in view.sort)
    sample = box.fetch(
        f"SELECT {keys}, {table.position} FROM {table.numbered} WHERE {where} "
        f"AND hash({table.position}) % {max(1, total // SAMPLE_ROWS)} = 0 ORDER BY {order_sql(table, view.sort)}"
    )
    for margin in (60, 300):
        low, high = wanted.start * len(sample) // total - margin, wanted.stop * len(sample) // total + margin
        values: list[Any] = []
        before = _before_sql(table, view, sample[low], values) if low >= 0 else "false"
        within = _before_sql(table, view, sample[high], values) if high < len(sample) else "true"
        counts = f"count(*) FILTER ({before}), count(*) FILTER ({within})"
        skipped, reached = box.fetch(f"SELECT {counts} FROM {table.numbered} WHERE {where}", values)[0]
        if skipped <= wanted.start and reached >= wanted.stop:
            return f"NOT {before} AND {within}", values, skipped
    return "true", (), 0


def _before_sql(table: Relation, view: View, row: Sequence[Any], values: list[Any]) -> str:
    """Whether a row is sorted before this one, which is its keys and its position. Adds to `values` what it binds."""
    before = f"{table.position} < {row[-1]:d}"
    for key, value in reversed(list(zip(view.sort, row, strict=False))):
        name = table.find(key.column)
        if value is None:
            before = f"({quote(name)} IS NOT NULL OR {before})"
            continue
        values.append(value)
        bound, earlier = f"CAST(${len(values)} AS {table.types[name]})", ">" if key.descending else "<"
        before = f"coalesce({quote(name)} {earlier} {bound} OR ({quote(name)} = {bound} AND {before}), false)"
    return before


def _where_sql(box: Sandbox, table: Relation, view: View) -> str:
    where = f"({where_sql(box, table, view.where)})"
    if not view.search:
        return where
    wanted = view.search.lower()
    # Turning numbers and dates into text is the slow part, and they hold no letters.
    names = [
        name
        for name in table.types
        if table.kind(name) in ("text", "json", "boolean") or not wanted.strip("0123456789-.: ")
    ]
    found = " OR ".join(f"contains(lower(CAST({quote(name)} AS VARCHAR)), {literal(wanted)})" for name in names)
    return f"{where} AND ({found or 'false'})"


def _view_sql(table: Relation, view: View, where: str) -> str:
    order = f"ORDER BY {order_sql(table, view.sort)}" if view.sort else ""
    return f"SELECT {table.columns} FROM {table.numbered} WHERE {where} {order}"


def profile(box: Sandbox, table: Relation) -> list[dict[str, Any]]:
    """Each column's type, how many of its cells are empty, and its range."""
    parts = []
    for index, name in enumerate(table.types):
        value = {"json": "NULL", "text": f"left(CAST({quote(name)} AS VARCHAR), 100)"}.get(
            table.kind(name), quote(name)
        )
        parts += [
            f"count(*) - count({quote(name)}) AS nulls{index}",
            f"min({value}) AS min{index}",
            f"max({value}) AS max{index}",
        ]
    found = parquet.plain_rows(box, f"SELECT {', '.join(parts)} FROM {table.sql}")[0]
    return [
        {"name": name, "type": table.kind(name)} | {fact: found[f"{fact}{index}"] for fact in ("nulls", "min", "max")}
        for index, name in enumerate(table.types)
    ]
