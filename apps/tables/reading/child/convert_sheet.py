"""A script, run by `workbook.py`: writes one sheet as CSV and prints what it found. It imports little, for speed."""

import csv
import datetime
import json
import re
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any

from marks import Marks, Padded, pad
from ods_marks import OdsMarks
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)
from xlsx_marks import XlsxMarks

_BATCH = 500
_FRONT_MATTER = re.compile(
    r"(notes?|read ?me|info|about|cover|instructions?|안내|설명|표지|목차|메타정보)$", re.IGNORECASE
)


def number_text(number: float) -> str:
    """The shortest digits that give this float, less the noise that a formula leaves, as in 0.30000000000000004."""
    text = repr(number)
    if len(text) > 16 and len(shown := f"{number:.15g}") < len(text) - 3:
        text = shown
    return f"{Decimal(text):f}" if "e" in text and 1e-20 < abs(number) < 1e30 else text


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else number_text(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return value.value if isinstance(value, CellError) else str(value)


def column_texts(cells: tuple[Any, ...]) -> tuple[Sequence[str], bool]:
    """A stretch of a column as text, and whether it has a fraction. The usual kinds go without a call for each cell."""
    kinds = set(map(type, cells))
    if kinds == {str}:
        return cells, False
    if kinds <= {str, int, datetime.date, datetime.datetime}:
        return list(map(str, cells)), False
    if kinds <= {int, float} or (kinds <= {int, float, str} and all(cell == "" for cell in cells if type(cell) is str)):
        texts = list(map(str, cells))
        if max(map(len, texts)) <= 16 and "e" not in (joined := " ".join(texts) + " "):
            joined = joined.replace(".0 ", " ")
            return joined.split(" ")[:-1], "." in joined
    return list(map(cell_text, cells)), any(type(cell) is float and not cell.is_integer() for cell in cells)


def marks_of(workbook: str, sheet: str) -> Marks:
    if workbook.endswith(".xls"):
        from xls_marks import XlsMarks

        return XlsMarks(workbook, sheet)
    if workbook.endswith(".xlsx"):
        with suppress(KeyError, StopIteration):  # a package that is laid out unusually
            return XlsxMarks(workbook, sheet)
    return OdsMarks(workbook, sheet) if workbook.endswith(".ods") else Marks()


def choose_sheet(book: CalamineWorkbook, wanted: str) -> CalamineSheet | None:
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if wanted:
        names = [name for name in book.sheet_names if name.strip().casefold() == wanted.strip().casefold()]
        if not names and wanted.isdecimal():
            names = book.sheet_names[int(wanted) - 1 : int(wanted)]
        return load(names[0]) if names else None
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: (sheet.visible != SheetVisibleEnum.Visible, bool(_FRONT_MATTER.match(sheet.name))))
    fallback = None
    for sheet in (load(each.name) for each in sheets):
        if sum(sum(cell != "" for cell in row) > 1 for row in sheet.to_python(nrows=60)) > 1:
            return sheet
        if fallback is None or sheet.height > fallback.height:
            fallback = sheet
    return fallback


def write_sheet(sheet: CalamineSheet, target: str, padded: Padded) -> dict[str, Any]:
    _, left = sheet.start or (0, 0)
    fractions: set[int] = set()
    tail: deque[list[str]] = deque(maxlen=60)
    with open(target, "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        rows, top = iter(sheet.iter_rows(preserve_errors=True) if sheet.height else ()), 0
        while batch := list(islice(rows, _BATCH)):
            columns = [column_texts(cells) for cells in zip(*batch, strict=True)]
            fractions.update(index for index, (_, has_fraction) in enumerate(columns) if has_fraction)
            lines: list[Any] = list(zip(*(texts for texts, _ in columns), strict=True))
            for number in padded.keys() & range(top, top + len(lines)):
                lines[number - top] = [
                    pad(text, code) if (code := padded[number].get(column)) and text.isdecimal() else text
                    for column, text in enumerate(lines[number - top], left)
                ]
            writer.writerows(lines)
            tail.extend(lines)
            top += len(batch)
    return {"fractions": sorted(fractions), "tail": list(tail)}


def merged_down(book: CalamineWorkbook, sheet: CalamineSheet, marks: Marks) -> list[tuple[int, int, int]]:
    _, left = sheet.start or (0, 0)
    if (merges := marks.merges()) is None:
        with suppress(MergedCellsNotSupported):
            merges = book.get_sheet_by_name(sheet.name, load_merged_cells=True).merged_cell_ranges
    return [(top, bottom, at - left) for (top, at), (bottom, _) in merges or () if bottom > top and at >= left]


def main(workbook: str, target: str, request: dict[str, Any]) -> dict[str, Any]:
    with suppress(ImportError, ValueError):  # Windows and macOS have no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (request["memory"], request["memory"]))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    book = CalamineWorkbook.from_path(workbook)
    sheet = choose_sheet(book, request["sheet"])
    answer: dict[str, Any] = {
        "sheets": book.sheet_names,
        "sheet": sheet and sheet.name,
        "width": sheet.width if sheet else 0,
    }
    if not sheet or sheet.width > request["columns"]:
        return answer
    marks = marks_of(workbook, sheet.name)
    answer |= {"uncalculated": marks.uncalculated(), "merges": merged_down(book, sheet, marks)}
    return answer | write_sheet(sheet, target, marks.padded_cells())


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1], sys.argv[2], json.loads(sys.argv[3]))))
