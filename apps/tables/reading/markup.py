"""Tables in HTML and in Excel's 2003 XML. Banks and agencies often give these out under the name .xls."""

from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

from apps.tables.reading.header import Row
from apps.tables.reading.options import Reading, ReadOptions, unreadable
from apps.tables.reading.workbook import SheetGrid, no_such_sheet
from apps.tables.relation import MAX_COLUMNS, check_width
from apps.tables.sandbox import Sandbox
from apps.tables.staging import stage

MAX_CELLS = 10_000_000


class _Table:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.merges: list[tuple[int, int, int]] = []  # first row, last row and column
        self.covered: dict[int, int] = {}  # by column, the last row that a cell above reaches
        self.text: list[str] | None = None


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self.open: list[_Table] = []
        self.cells = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.removeprefix("ss:")
        if tag == "table":
            self.tables.append(_Table())
            self.open.append(self.tables[-1])
        elif self.open and tag in ("tr", "row", "td", "th", "cell"):
            self._end_cell(table := self.open[-1])
            if tag in ("tr", "row") or not table.rows:
                table.rows.append([])
            if tag not in ("tr", "row"):
                self._start_cell(table, {name: int(value[:6]) for name, value in attrs if value and value.isdecimal()})
        elif tag == "br":
            self.handle_data(" ")

    def _start_cell(self, table: _Table, numbers: dict[str, int]) -> None:
        row, top = table.rows[-1], len(table.rows) - 1
        column = max(len(row), numbers.get("ss:index", 1) - 1)
        while table.covered.get(column, -1) >= top:
            column += 1
        end = column + max(1, numbers.get("colspan", numbers.get("ss:mergeacross", 0) + 1))
        check_width(min(end, MAX_COLUMNS * 10))
        if (bottom := top + numbers.get("rowspan", numbers.get("ss:mergedown", 0) + 1) - 1) > top:
            table.merges.append((top, bottom, column))
            table.covered |= dict.fromkeys(range(column, end), bottom)
        self.cells += end - len(row)
        row += [""] * (end - len(row))
        table.text, self.column = [], column

    def _end_cell(self, table: _Table) -> None:
        if table.text is not None:
            text = " ".join("".join(table.text).split())
            table.rows[-1][self.column if table is self.tables[-1] else -1] = text.removesuffix("T00:00:00.000")
            table.text = None

    def handle_endtag(self, tag: str) -> None:
        if self.open and tag.removeprefix("ss:") in ("td", "th", "cell", "table"):
            self._end_cell(self.open.pop() if tag.endswith("table") else self.open[-1])

    def handle_data(self, data: str) -> None:
        if self.open and (text := self.open[-1].text) is not None and self.cdata_elem not in ("script", "style"):
            text.append(data)

    def unknown_decl(self, data: str) -> None:
        self.handle_data(data.removeprefix("CDATA["))


def markup_grid(box: Sandbox, path: Path, options: ReadOptions, reading: Reading) -> SheetGrid:
    parser = _Parser()
    for chunk in _chunks(path):
        box.check()
        parser.feed(chunk)
        if parser.cells > MAX_CELLS:
            raise unreadable(
                "This page's tables are too large. Save them as CSV.", "표가 너무 큽니다. CSV로 저장하세요."
            )
    tables = {str(number): table for number, table in enumerate(parser.tables, 1)}
    if not tables:
        raise unreadable("This web page or XML file has no table in it.", "이 웹 페이지나 XML 파일에는 표가 없습니다.")
    reading.sheets = list(tables)
    reading.sheet = options.sheet or max(tables, key=lambda name: sum(map(len, tables[name].rows)))
    if reading.sheet not in tables:
        raise no_such_sheet(options, reading)
    table = tables[reading.sheet]
    return SheetGrid(stage(box, table.rows).path, options, reading, table.merges)


def _chunks(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig") as file:
        yield from iter(lambda: file.read(2**18), "")
