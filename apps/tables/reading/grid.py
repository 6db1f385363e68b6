"""From a grid of text, such as a CSV file or a sheet, to a typed table."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from apps.tables import parquet
from apps.tables.reading import edges, totals
from apps.tables.reading.body import Body
from apps.tables.reading.conversion import Conversion, TextColumn
from apps.tables.reading.header import Head, Row, column_names
from apps.tables.reading.options import Reading, ReadOptions, listed, unreadable
from apps.tables.reading.remarks import note_columns
from apps.tables.relation import Relation, check_width, find_name, quote, unique_names
from apps.tables.sandbox import Sandbox
from apps.tables.staging import Staged, stage

HEAD_ROWS = 60
SAMPLE_ROWS = 300


class Grid(Protocol):
    has_real_fractions: set[int]  # columns
    ragged_is_wrong: bool  # a row longer than the header means that its values have slipped
    ends_in_mid_line: bool

    def rows(self, body_start: int | None = None) -> Iterator[Row]:
        """All rows from the top. Cells that are merged downwards are filled from `body_start` on."""

    def shortcut(self, body_start: int, width: int) -> tuple[Staged, list[Row]] | None:
        """The file itself for DuckDB to read, and its last rows, if it looks regular and is large enough to matter."""


class Irregular(Exception):
    """The shortcut does not serve this file."""


@dataclass
class GridReader:
    box: Sandbox
    grid: Grid
    options: ReadOptions
    reading: Reading

    def read(self) -> Relation:
        import duckdb

        skip, count = self.options.skip_rows, self.options.header_rows
        first = list(itertools.islice(self.grid.rows(), (skip or 0) + HEAD_ROWS + SAMPLE_ROWS))
        check_width(max(map(len, first), default=0))
        self.head = Head(first[: (skip or 0) + HEAD_ROWS])
        header = self.head.find(skip, count)
        if all(map(edges.is_blank, first[header.skip :])):
            raise unreadable("There is no table in this file: it is empty.", "파일이 비어 있어 읽을 표가 없습니다.")
        self.header_rows, self.start = first[header.skip : header.end], header.end
        self.reading.skip_rows, self.reading.header_rows = header.skip, header.count
        if above := [" ".join(filter(None, row)) for row in self.head.rows[: header.skip] if any(row)]:
            self.reading.note(
                f"Left out above the header: {listed(above)}.", f"머리글 위의 행을 뺐습니다: {listed(above)}."
            )
        if not header.count and count is None:
            self.reading.note(
                "The first row looks like data, so the columns are numbered. "
                "If it is the header, set “Header rows” to 1.",
                "첫 행이 데이터로 보여 열에 번호를 붙였습니다. 머리글이라면 “머리글 행 수”를 1로 지정하세요.",
            )
        elif header.count > 1:
            self.reading.note(f"Read {header.count} rows as the header.", f"{header.count}개 행을 머리글로 읽었습니다.")
        self.reading.top_rows = [[cell[:40] for cell in row[:10]] for row in self.head.rows[: min(header.end + 3, 25)]]
        self.names = column_names(self.header_rows) if header.count else []
        if self.reading.format == "csv":
            self.names = [re.sub(r"^'(?='*[-=+@])", "", name) for name in self.names]
        self.width = max(map(len, self.header_rows), default=0)
        try:
            table = self._read_directly(first[header.end :])
        except (Irregular, duckdb.InvalidInputException, duckdb.ConversionException):
            table = self._read_row_by_row(trim_totals=not self.options.keep_totals)
        note_columns(list(self.columns.values()), self.reading)
        return table

    def _read_directly(self, sample: list[Row]) -> Relation:
        if not self.width or any(len(row) != self.width for row in sample) or not sample or totals.is_total(sample[0]):
            raise Irregular
        if not (shortcut := self.grid.shortcut(self.start, self.width)):
            raise Irregular
        staged, tail = shortcut
        written = [row for row in tail if not edges.is_blank(row)]
        if not written or totals.is_total(written[-1]) or edges.footnotes_start(tail, self.head) < len(tail):
            raise Irregular
        # Blank rows and repeats of the header are rare, and are left to the slower way.
        cells = ", ".join(f"c{index}" for index in range(self.width))
        first_name = self.header_rows[0][0].replace("'", "''")
        check = (
            f"CASE WHEN c0 > ' ~' AND c0 <> '{first_name}' THEN true WHEN coalesce({cells}) IS NULL THEN false "
            f"WHEN c0 = '{first_name}' OR trim(concat({cells})) = '' THEN error('irregular') ELSE true END"
        )
        table = self._convert(f"(FROM {staged.sql} WHERE {check})", self.width, sample)
        if parquet.count(self.box, table) < sum(not edges.is_blank(row) for row in sample):
            raise Irregular  # DuckDB skipped more than the header, as it does when it mistakes the line ends
        if self._subtotals(table):
            raise Irregular
        return table

    def _subtotals(self, table: Relation) -> set[int]:
        """The positions of those to leave out."""
        labelled, add_up = (set(), False) if self.options.keep_totals else totals.subtotal_rows(self.box, table)
        if add_up:
            self.reading.note(
                f"Left out {len(labelled):,} subtotal rows, each the sum of its group. “Keep total rows” keeps them.",
                f"각 그룹의 합인 소계 행 {len(labelled):,}개를 뺐습니다. 남기려면 “합계 행과 각주 유지”를 켜세요.",
            )
        elif labelled:
            self.reading.note(
                "Some rows are labelled as subtotals but are not all the sums of their groups. They are kept.",
                "소계로 표시된 행 중에 그룹의 합과 다른 것이 있어 모두 그대로 두었습니다.",
            )
        return labelled if add_up else set()

    def _read_row_by_row(self, trim_totals: bool, subtotals: set[int] | None = None) -> Relation:
        body = Body(
            self.head,
            self.header_rows,
            self.names,
            self.width,
            self.reading,
            self.grid.ragged_is_wrong,
            self.grid.ends_in_mid_line,
        )
        rows = body.rows(self.grid.rows(self.start), self.start, not self.options.keep_totals, trim_totals)
        if subtotals:
            rows = (row for position, row in enumerate(rows) if position not in subtotals)
        sample = list(itertools.islice(rows, SAMPLE_ROWS))
        staged = stage(self.box, itertools.chain(sample, rows), self.width)
        table = self._convert(staged.sql, staged.width, sample)
        if subtotals is None and (subtotals := self._subtotals(table)):
            return self._read_row_by_row(trim_totals, subtotals)
        for row in body.totals:
            shown = listed([" ".join(filter(None, row))])
            if not totals.adds_up(self.box, table, self.columns, row):
                self.reading.note(
                    f"The row {shown} is labelled as a total but is not the sum of the others. It is kept.",
                    f"{shown} 행은 합계로 표시되어 있지만 나머지 행의 합과 달라 그대로 두었습니다.",
                )
                return self._read_row_by_row(trim_totals=False)
        for row in body.totals:
            shown = listed([" ".join(filter(None, row))])
            self.reading.note(
                f"Left out the total row {shown}, which is the sum of the others. “Keep total rows” keeps it.",
                f"나머지 행의 합인 합계 행 {shown}을(를) 뺐습니다. 남기려면 “합계 행과 각주 유지”를 켜세요.",
            )
        return table

    def _convert(self, source: str, width: int, sample: list[Row]) -> Relation:
        given = [*self.names, *[""] * width][:width]
        nameless = [index for index, name in enumerate(given) if not name]
        if nameless:
            used = ", ".join(f"bool_or(trim(c{index}) <> '')" for index in nameless)
            nameless = [
                index
                for index, has in zip(nameless, self.box.fetch(f"SELECT {used} FROM {source}")[0], strict=True)
                if not has
            ]
        kept = [index for index in range(width) if index not in nameless] or [0]
        self.columns = {
            index: TextColumn(
                name,
                f"c{index}",
                {row[index] for row in sample if index < len(row) and row[index]},
                has_real_fractions=index in self.grid.has_real_fractions,
                from_csv=self.reading.format == "csv",
            )
            for index, name in zip(kept, unique_names(given[index] for index in kept), strict=True)
        }
        return convert(self.box, source, list(self.columns.values()), self.options, self.reading)


def convert(box: Sandbox, source: str, columns: list[TextColumn], options: ReadOptions, reading: Reading) -> Relation:
    by_name = {column.name: column for column in columns}
    for name, wanted in options.types.items():
        by_name[find_name(name, by_name, "types")].wanted = wanted

    def write() -> Relation:
        selected = ", ".join(f"{column.sql} AS {quote(column.name)}" for column in columns)
        return parquet.copy(box, f"SELECT {selected} FROM {source}", {each.name: each.sql_type for each in columns})

    return Conversion(source, columns, options.decimal, options.date_order, reading.delimiter).run(box, write)
