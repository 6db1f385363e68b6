"""Big values travel as handles. A handle is plain data and grants nothing: access is checked when it is opened."""

from collections.abc import Iterator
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
    if isinstance(value, dict):
        if is_table(value) or is_file(value):
            yield str(value["id"])
        else:
            yield from handle_ids(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            if isinstance(item, dict | list):
                yield from handle_ids(item)
