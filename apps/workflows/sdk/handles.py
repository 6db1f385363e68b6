"""Big values travel as handles. A handle is plain data and grants nothing: access is checked when it is opened."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, Literal

from pydantic import BaseModel

PREVIEW_ROWS = 50


class File(BaseModel):
    kind: Literal["file"] = "file"
    id: str
    name: str
    size: int
    content_type: str


class Column(BaseModel):
    name: str
    type: str


class Table(BaseModel):
    """A stored Parquet file. `rows` holds only the first `PREVIEW_ROWS`."""

    kind: Literal["table"] = "table"
    id: str
    columns: list[Column]
    row_count: int
    rows: list[dict[str, Any]]


def is_table(value: object) -> bool:
    return isinstance(value, dict) and value.get("kind") == "table" and {"id", "row_count", "rows"} <= value.keys()


def is_file(value: object) -> bool:
    return isinstance(value, dict) and value.get("kind") == "file" and {"id", "name", "size"} <= value.keys()


def handle_ids(value: object) -> Iterator[str]:
    """The ids of all files and tables within plain data."""
    level: list[Any] = [[value]]
    while level:  # a level at a time, since recursion is slow on 100,000 rows
        parts = chain.from_iterable([part.values() if isinstance(part, dict) else part for part in level])
        level = []
        for part in [part for part in parts if isinstance(part, (dict, list))]:
            if isinstance(part, dict) and "kind" in part and (is_table(part) or is_file(part)):
                yield str(part["id"])
            else:
                level.append(part)
