"""JSON and JSON Lines, as records. Python parses them, because DuckDB's parser takes fractions through floats."""

import codecs
import json
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec

from apps.common import exact_json
from apps.common.errors import UserError
from apps.tables.reading.options import Reading, ReadOptions, listed, unreadable
from apps.tables.relation import NUMERIC, Relation, quote
from apps.tables.sandbox import Sandbox

MAX_DOCUMENT_BYTES = 256 * 2**20  # JSON Lines are streamed, and have no limit
_DEEPEST_LIST = 4


def records(path: Path, options: ReadOptions, reading: Reading) -> Iterator[dict[str, Any]]:
    if _has_one_value_a_line(path):
        reading.format = "jsonl"
        return map(flatten, _lines(path))
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise unreadable(
            "A JSON file may have 256 MB. Save a larger one as JSON Lines.",
            "JSON 파일은 256MB까지 읽을 수 있습니다. 더 큰 파일은 JSON Lines로 저장하세요.",
        )
    document = path.read_bytes().removeprefix(codecs.BOM_UTF8).strip()
    try:
        items = _items(document, options.sheet, reading)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        items = _items(
            exact_json.dump_bytes([whole] if not isinstance(whole := _parse(document, 1), dict | list) else whole),
            options.sheet,
            reading,
        )
    return _as_records(_parse(bytes(item), 1) for item in items)


def _items(document: bytes, wanted: str, reading: Reading) -> list[Any]:
    """The list's items, still unparsed, which keeps a large file small in memory."""
    if document.startswith(b"["):
        return msgspec.json.decode(document, type=list[msgspec.Raw])
    lists = dict(_lists(document, ""))
    reading.sheets = list(lists)
    if wanted and wanted not in lists:
        raise unreadable(
            f"The file has no list “{wanted}”. Its lists: {listed(lists, 20)}.",
            f"파일에 “{wanted}” 목록이 없습니다. 있는 목록: {listed(lists, 20)}.",
            "sheet",
        )
    of_objects = [key for key, items in lists.items() if items and bytes(items[0]).startswith(b"{")]
    if not wanted and not of_objects:
        return [document]
    reading.sheet = wanted or max(of_objects, key=lambda key: len(lists[key]))
    reading.note(f"Read the list “{reading.sheet}”.", f"“{reading.sheet}” 목록을 읽었습니다.")
    return lists[reading.sheet]


def _lists(document: Any, prefix: str) -> Iterator[tuple[str, list[msgspec.Raw]]]:
    for key, raw in msgspec.json.decode(document, type=dict[str, msgspec.Raw]).items():
        first = bytes(memoryview(raw)[:1])
        if first == b"[":
            yield prefix + key, msgspec.json.decode(raw, type=list[msgspec.Raw])
        elif first == b"{" and prefix.count(".") < _DEEPEST_LIST:
            yield from _lists(raw, f"{prefix}{key}.")


def _as_records(items: Iterator[Any]) -> Iterator[dict[str, Any]]:
    """A list of lists whose first is all text has its column names there."""
    names: list[str] = []
    for index, item in enumerate(items):
        if not isinstance(item, list):
            yield flatten(item)
        elif index == 0 and all(isinstance(cell, str) for cell in item) and len(set(item)) == len(item):
            names = item
        else:
            yield {names[at] if at < len(names) else f"column_{at + 1}": cell for at, cell in enumerate(item)}


def flatten(value: Any) -> dict[str, Any]:
    """Nested objects become columns such as `address.city`. Lists stay whole."""
    if not isinstance(value, dict):
        return {"value": value}
    if dict not in map(type, value.values()):
        return value
    flat: dict[str, Any] = {}
    for key, item in value.items():
        inner = {f"{key}.{name}": leaf for name, leaf in flatten(item).items()} if isinstance(item, dict) else {}
        flat |= inner if inner and not inner.keys() & (value.keys() | flat.keys()) else {key: item}
    return flat


def _has_one_value_a_line(path: Path) -> bool:
    with path.open("rb") as file:
        lines = (line for line in iter(lambda: file.readline(2**24), b"") if line.strip())
        first, second = next(lines, b""), next(lines, b"")
    try:
        return bool(second) and isinstance(_parse(first.removeprefix(codecs.BOM_UTF8), 1), dict)
    except UserError:
        return False


def _lines(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield _parse(line.removeprefix(codecs.BOM_UTF8), number)


def _parse(text: bytes, line: int) -> Any:
    """Python writes NaN into JSON, which only the standard library reads."""
    try:
        if b"NaN" in text or b"Infinity" in text:
            return json.loads(text, parse_float=Decimal, parse_constant=str)
        return exact_json.loads(text)
    except (exact_json.DecodeError, ValueError, RecursionError, ArithmeticError) as error:
        at = re.search(r"\(byte (\d+)\)", str(error))
        line += text.count(b"\n", 0, int(at[1])) if at else getattr(error, "lineno", 1) - 1
        reason = str(error).removeprefix("JSON is malformed: ").partition(" (byte")[0] if text else "it is empty"
        raise unreadable(
            f"The file is not valid JSON at line {line:,}: {reason}.",
            f"{line:,}번째 줄이 올바른 JSON이 아닙니다: {reason}.",
        ) from error


def text_columns(box: Sandbox, table: Relation) -> list[str]:
    """Those that may hold numbers or dates. In a file that has real numbers, digits in quotes are meant as a code."""
    names = [name for name in table.types if table.kind(name) == "text"]
    if not names or not any(table.kind(name) in NUMERIC for name in table.types):
        return names
    tests = ", ".join(f"bool_and(regexp_full_match({quote(name)}, '\\d*'))" for name in names)
    return [
        name for name, code in zip(names, box.fetch(f"SELECT {tests} FROM {table.sql}")[0], strict=True) if not code
    ]
