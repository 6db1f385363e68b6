"""Reading a table from a file. The format is told by the content, since files are often misnamed."""

import re
from collections.abc import Iterable
from pathlib import Path

from apps.tables import parquet, records
from apps.tables.reading import json_files
from apps.tables.reading.delimited import DelimitedGrid
from apps.tables.reading.grid import GridReader
from apps.tables.reading.markup import markup_grid
from apps.tables.reading.options import Read, Reading, ReadOptions, unreadable
from apps.tables.reading.retyping import retype
from apps.tables.reading.text import as_utf8
from apps.tables.reading.workbook import workbook_grid, zip_format
from apps.tables.relation import Relation
from apps.tables.sandbox import Sandbox
from apps.tables.session import session
from apps.workflows.sdk import File, Files, UserError

_OTHER_FILES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"SQLite format")
_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*["}]|\[\s*(?:[\[{"\]]|[-\d.]+\s*[,\]]\s*(?:$|[-\d])))')
_MARKUP = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|!--|html|head|meta|body|style|table|div)\b")


async def read_file(files: Files, file: File | str, options: ReadOptions | None = None) -> Read:
    """Read a stored file, given as its handle or its id."""
    name = (file if isinstance(file, File) else await files.describe(file)).name
    path = await files.path(file)
    async with session(files) as work:
        table, reading = await work.run(read_path, path, name, options or ReadOptions())
        return Read(table=await work.store(table), reading=reading)


def read_path(box: Sandbox, path: Path, name: str, options: ReadOptions) -> tuple[Relation, Reading]:
    start = _start(path)
    if start.startswith(_OTHER_FILES):
        raise unreadable(
            f"“{name}” is not a table file. Use CSV, TSV, Excel, JSON or Parquet.",
            f"“{name}”은(는) 표 파일이 아닙니다. CSV, TSV, Excel, JSON, Parquet 파일을 쓰세요.",
        )
    if start.startswith(b"PAR1\x15"):
        reading = Reading(format="parquet")
        return _typed(box, _rewritten(box, path), options, reading), reading
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        reading = Reading(format=zip_format(path) if start.startswith(b"PK") else "xls")
        return GridReader(box, workbook_grid(box, path, options, reading), options, reading).read(), reading
    reading = Reading(format="csv")
    text = as_utf8(box, box.admit(path), options.encoding, reading)
    if _JSON.match(_start(text)) or name.lower().endswith((".json", ".jsonl", ".ndjson")):
        reading.format = "json"
        table = records.from_records(box, json_files.records(text, options, reading))
        return _typed(box, table, options, reading, json_files.text_columns(box, table)), reading
    if _MARKUP.match(_start(text)):
        reading.format = "html"
        return GridReader(box, markup_grid(box, text, options, reading), options, reading).read(), reading
    return GridReader(box, DelimitedGrid(text, options, reading), options, reading).read(), reading


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def _rewritten(box: Sandbox, path: Path) -> Relation:
    """Written anew, which checks all of it, and gives it row groups small enough to page through."""
    import duckdb

    source = parquet.open_file(box, path)
    try:
        return parquet.write(box, f"FROM {source.sql}")
    except (duckdb.InterruptException, duckdb.OutOfMemoryException):
        raise
    except duckdb.Error as error:
        raise UserError(
            "The Parquet file is damaged.", ko="Parquet 파일이 손상되었습니다.", code="table.corrupt"
        ) from error


def _typed(
    box: Sandbox, table: Relation, options: ReadOptions, reading: Reading, to_work_out: Iterable[str] = ()
) -> Relation:
    types = dict.fromkeys(to_work_out) | {table.find(name, "types"): wanted for name, wanted in options.types.items()}
    return retype(box, table, types, reading, options.decimal, options.date_order) if types else table
