"""The rows of a grid that are its data: not blank, not a repeat of the header, and not a total or a footnote."""

import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from apps.tables.reading import edges
from apps.tables.reading.header import Head, Row
from apps.tables.reading.options import Reading, listed, unreadable
from apps.tables.reading.totals import is_total


@dataclass
class Body:
    head: Head
    header_rows: list[Row]
    names: list[str]
    width: int
    reading: Reading
    ragged_is_wrong: bool
    ends_in_mid_line: bool
    short_rows: int = 0
    totals: list[Row] = field(default_factory=list)  # set aside until the other rows show whether they are totals

    def rows(self, grid_rows: Iterator[Row], start: int, trim_footnotes: bool, trim_totals: bool) -> Iterator[Row]:
        tail: deque[Row] = deque()
        rows = itertools.islice(enumerate(grid_rows, 1), start, None)
        started, number, row = False, 0, list[str]()
        for number, row in rows:
            blank = not (row and row[0] > " ~") and edges.is_blank(row)
            if blank and (not tail or not tail[-1]):
                continue
            if row in self.header_rows and not blank and self.head.typed:
                self.reading.note("Left out repeats of the header.", "반복된 머리글 행을 뺐습니다.")
                continue
            if len(row) != self.width and not blank:
                row = self._fit(row, number)
            if not started and not blank:
                started = True
                if trim_totals and is_total(row):
                    self.totals.append(row)
                    continue
            tail.append([] if blank else row)
            if len(tail) > edges.TAIL_ROWS and (settled := tail.popleft()):
                yield settled
        if self.ends_in_mid_line and self.short_rows == 1 and self._is_short(row) and not is_total(row):
            raise unreadable(
                f"The file seems to be cut off: row {number:,}, its last, has {len(row)} of {self.width} values. "
                "Get the file again or, if the row is whole, add a line break after it.",
                f"파일이 중간에 잘린 것 같습니다. 마지막인 {number:,}번째 행에 값이 {self.width}개 중 {len(row)}개만 "
                "있습니다. 파일을 다시 받거나, 온전한 행이라면 그 뒤에 줄바꿈을 넣으세요.",
            )
        if trim_totals and tail and is_total(tail[-1]):  # under the footnotes
            self.totals.append(tail.pop())
        last = list(tail)
        cut = edges.footnotes_start(last, self.head) if trim_footnotes else len(last)
        if remarks := ["".join(row) for row in last[cut:] if row]:
            self.reading.note(
                f"Left out under the table: {listed(remarks)}.", f"표 아래의 행을 뺐습니다: {listed(remarks)}."
            )
        last = [row for row in last[:cut] if row]
        if trim_totals and last and is_total(last[-1]):
            self.totals.append(last.pop())
        yield from last

    def _is_short(self, row: Row) -> bool:
        return sum(map(bool, row)) > 1 and any(self.names[len(row) :])

    def _fit(self, row: Row, number: int) -> Row:
        if not self.width or len(row) < self.width or not self.ragged_is_wrong:
            if self._is_short(row):
                self.short_rows += 1
                self.reading.note(
                    "Some rows are shorter than the header. Their last columns are empty.",
                    "머리글보다 짧은 행이 있어 마지막 열을 비워 두었습니다.",
                )
            return row
        if edges.is_blank(row[self.width :]):
            return row[: self.width]
        raise unreadable(
            f"Row {number:,} has {len(row)} values, but the header has {self.width}. A value that contains the "
            f"separator needs quotation marks around it. The row begins {listed(row, 4)}.",
            f"{number:,}번째 행에는 값이 {len(row)}개 있지만 머리글은 {self.width}개입니다. 구분 기호가 들어 있는 "
            f"값은 따옴표로 감싸야 합니다. 행의 앞부분: {listed(row, 4)}.",
        )
