"""A table as the grid shows it: filtered, sorted and paged. All of it blocks."""

import threading
from collections import OrderedDict
from pathlib import Path
from typing import Any

from django.conf import settings
from pydantic import Field

from apps.common.api import Body
from apps.common.ids import new_id
from apps.tables import parquet
from apps.tables.conditions import Condition, SortKey, order_sql, where_sql
from apps.tables.relation import Relation, literal, quote
from apps.tables.sandbox import Sandbox, link

KEPT_VIEWS = 6

# Tables never change, so a view that has been sorted once serves all its later pages.
_kept: OrderedDict[tuple[str, str], Path] = OrderedDict()
_lock = threading.Lock()


class View(Body):
    where: list[Condition] = Field(default=[], max_length=50)
    search: str = Field(default="", max_length=200, description="Text that any cell of the row must contain.")
    sort: list[SortKey] = Field(default=[], max_length=10)

    @property
    def is_whole(self) -> bool:
        return not (self.where or self.search or self.sort)


def page(
    box: Sandbox, table_id: str, table: Relation, view: View, offset: int, limit: int
) -> tuple[list[dict[str, Any]], int]:
    """Some rows of the view, and how many it has."""
    if not offset and not view.is_whole:
        where = _where_sql(box, table, view)
        total = box.fetch(f"SELECT count(*) FROM {table.sql} WHERE {where}")[0][0]
        return parquet.plain_rows(box, f"{_view_sql(table, view, where)} LIMIT {limit}"), total
    table = whole(box, table_id, table, view)
    return parquet.plain_rows(box, table.slice_sql(offset, limit)), parquet.count(box, table)


def whole(box: Sandbox, table_id: str, table: Relation, view: View) -> Relation:
    if view.is_whole:
        return table
    key = table_id, view.model_dump_json(include={"where", "search", "sort"})
    with _lock:
        if key in _kept and _kept[key].exists():
            _kept.move_to_end(key)
            return Relation(box.admit(_kept[key]), table.types)
    made = parquet.write(box, _view_sql(table, view, _where_sql(box, table, view)))
    path = settings.SCRATCH_DIR / f"tmp-view-{new_id()}"
    link(made.path, path)
    with _lock:
        if (first := _kept.setdefault(key, path)) != path:
            first.unlink(missing_ok=True)
            _kept[key] = path
        while len(_kept) > KEPT_VIEWS:
            _kept.popitem(last=False)[1].unlink(missing_ok=True)
    return made


def forget_all() -> None:
    with _lock:
        while _kept:
            _kept.popitem()[1].unlink(missing_ok=True)


def _where_sql(box: Sandbox, table: Relation, view: View) -> str:
    where = where_sql(box, table, view.where)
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
