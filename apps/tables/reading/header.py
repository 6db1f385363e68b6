"""Finding the header among the first rows of a grid, and naming the columns from it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from apps.tables.reading.cells import tidy
from apps.tables.reading.forms import cell_kind
from apps.tables.reading.options import listed, unreadable

Row = list[str]
MOST_HEADER_ROWS = 4
_YEAR = re.compile(r"(19|20)\d\d([-./]?(0[1-9]|1[0-2]))?")
_UNIT = re.compile(
    r"[(\[].{1,12}[)\]]|[^\w\s]+|[천만억]?\s?(백만)?\s?[원명개건호톤]|[kmc]?[gml]|°[cf]"
    r"|(\S+ )?(eur|usd|krw|pcs|units?)",
    re.IGNORECASE,
)
_HANGUL = re.compile("[가-힣]")
_REMARK = re.compile(r"[#※*(\[<]|.*(:|단위)")


@dataclass(frozen=True)
class Header:
    skip: int  # rows above it
    count: int

    @property
    def end(self) -> int:
        return self.skip + self.count


class Head:
    """The first rows of a grid. Their lower half shows what a row of data looks like."""

    def __init__(self, rows: list[Row]) -> None:
        width = max(map(len, rows), default=0)
        self.rows = [[tidy(cell) for cell in row] + [""] * (width - len(row)) for row in rows]
        self.kinds = [[cell_kind(cell) for cell in row] for row in self.rows]
        self.filled = [[index for index, cell in enumerate(row) if cell] for row in self.rows]
        fullest = max(map(len, self.filled), default=0)
        full = [index for index, filled in enumerate(self.filled) if len(filled) > min(1, fullest - 1)]
        body = full[len(full) // 2 :]
        self.width = len({column for index in body for column in self.filled[index]})
        self.typed: dict[int, str] = {}  # the columns of numbers and of dates
        self.years: set[int] = set()
        for column in range(width):
            kinds = Counter(self.kinds[index][column] for index in body)
            kind = max(("number", "date"), key=kinds.__getitem__)
            if kinds[kind] and kinds[kind] >= 2 * kinds["text"]:
                self.typed[column] = kind
                if any(_YEAR.fullmatch(self.rows[index][column]) for index in body):
                    self.years.add(column)

    def find(self, skip: int | None, count: int | None) -> Header:
        if skip is None:
            skip = self._top()
        if count is None:
            while skip < len(self.rows) and not self.filled[skip]:
                skip += 1
            count = self._count(skip)
        return Header(skip, count)

    def stands_alone(self, column: int) -> bool:
        """Whether a row between rows of data has a value in this column and no other."""
        data = [index for index in range(len(self.rows)) if self._is_data(index)]
        return bool(data) and [column] in self.filled[data[0] : data[-1]]

    def _top(self) -> int:
        written = [index for index, filled in enumerate(self.filled) if filled]
        top = next((index for index in written if not self._is_title(index)), written[0] if written else 0)
        above = [index for index in written if index < top]
        if not above or top - above[-1] > 1:
            return top
        last = above[-1]
        is_remark = _REMARK.match(self.rows[last][self.filled[last][0]])
        if self._is_data(top) and (not is_remark or len(self.filled[last]) >= self.width > 1):
            return last  # a header that names few of its columns, or begins like a remark
        names = [cell for cell in self.rows[top] if cell]
        is_group = self.filled[last][-1] > self.filled[top][0] and len(set(names)) < len(names)
        return last if is_group and not is_remark else top

    def _is_title(self, index: int) -> bool:
        filled, row = self.filled[index], self.rows[index]
        gap = next((later for later in range(index, min(index + 30, len(self.rows))) if not self.filled[later]), None)
        after_gap = next((later for later in range(gap or len(self.rows), len(self.rows)) if self.filled[later]), None)
        if len({row[column] for column in filled}) == 1 and (len(filled) == 1 or len(row[filled[0]]) > 8):
            if self.width > 1:
                return True
            return row[filled[0]].startswith(("# ", "```")) or (gap == index + 1 and self._is_labels(after_gap))
        if row[filled[0]].startswith("# ") or (len(filled) == 2 and row[filled[0]].endswith(":")):
            return True
        if gap is not None and self._is_labels(after_gap) and len(filled) < len(self.filled[after_gap or 0]):
            narrower = all(len(self.filled[line]) < len(self.filled[after_gap or 0]) for line in range(index, gap))
            return narrower and not self._is_table(index, gap)
        # A name and its value, or a remark at each end of the line.
        pair = len(filled) == 2 and (filled[1] == filled[0] + 1 or all(_REMARK.match(row[at]) for at in filled))
        following = next((later for later in range(index + 1, len(self.rows)) if len(self.filled[later]) > 2), None)
        return pair and bool(self.typed) and self._is_labels(following) and self.filled[following or 0][0] <= filled[0]

    def _is_table(self, start: int, end: int) -> bool:
        """Whether these rows are a small table of their own: names, with a column of numbers under one."""
        columns = [[self.kinds[line][column] for line in range(start, end)] for column in self.filled[start]]
        return end - start > 2 and any(kinds == ["text"] + ["number"] * (end - start - 1) for kinds in columns)

    def _is_labels(self, index: int | None) -> bool:
        """Whether the row could name the columns."""
        if index is None:
            return False
        if not self.typed:
            return len(self.filled[index]) >= self.width > 1
        return not self._is_data(index) and any(self.rows[index][column] for column in self.typed)

    def _is_data(self, index: int) -> bool:
        fitting = [column for column, kind in self.typed.items() if self.kinds[index][column] == kind]
        years = [column for column in fitting if _YEAR.fullmatch(self.rows[index][column])]
        return bool(fitting) and (years != fitting or len(years) < 2 or self.years.issuperset(years))

    def _count(self, top: int) -> int:
        if top >= len(self.rows) or self._has_no_header(top):
            return 0
        count = 1
        while count < MOST_HEADER_ROWS and (self._continues(top + count) or self._names_all_again(top, count)):
            count += 1
        return max(count, self._labelled_block(top))

    def _has_no_header(self, top: int) -> bool:
        kinds = [self.kinds[top][column] for column in self.typed]
        if len(self.rows) - top < 2 or not kinds or kinds != list(self.typed.values()) or not self._is_data(top):
            return False
        # Years, ages and months name columns too, and they come in order.
        numbers = [self.rows[top][column] for column, kind in self.typed.items() if kind == "number"]
        if len(numbers) < len(kinds) or not all(number.isdecimal() and len(number) < 9 for number in numbers):
            return True
        steps = {int(after) - int(before) for before, after in pairwise(numbers)}
        return len(steps) != 1 if steps else not _YEAR.fullmatch(numbers[0]) or bool(self.years)

    def _continues(self, index: int) -> bool:
        """Whether a row under the header is part of it. In doubt it is data, so that no row is lost."""
        if index + 1 >= len(self.rows) or not self.filled[index]:
            return False
        row, above, kinds = self.rows[index], self.rows[index - 1], self.kinds[index]
        if all(kind in ("", "placeholder") for kind in kinds):
            # A rule, or a row of units with none in it.
            filled = self.filled[index]
            return self.width > 1 and (filled == self.filled[index - 1] or set(filled) <= self.typed.keys())
        if self._is_data(index):
            return False
        labelled = [column for column in self.typed if kinds[column] in ("text", "number")]
        others = [column for column in self.filled[index] if column not in self.typed and kinds[column] == "text"]
        # A name above that spans several columns is repeated, or is followed by blanks.
        spanned = [
            column
            for column in self.filled[index]
            if not above[column] or (column > 0 and above[column] == above[column - 1])
        ]
        if not self.typed:
            return (
                bool(spanned)
                and any(not row[column] or row[column] == above[column] for column in range(len(row)))
                and self._merged_look(index)
            )
        labels = [row[column] for column in labelled]
        repeats = all(row[column] == above[column] for column in others)
        if any(column in labelled for column in spanned):
            return len(labelled) * 2 > len(self.typed) and (repeats or len(set(labels)) > 1)
        is_units = all(_UNIT.fullmatch(label) for label in labels)
        return bool(labels) and repeats and (is_units or bool(others) or len(set(labels)) > 1)

    def _names_all_again(self, top: int, count: int) -> bool:
        """Whether the next row is a second set of names, such as translations, and not a row with no figures yet."""
        if (index := top + count) + 1 >= len(self.rows) or not self.typed:
            return False
        row, above, filled = self.rows[index], self.rows[index - 1], self.filled[index]
        later = {cell for lower in self.rows[index + 1 :] for cell in lower}
        if (
            filled != self.filled[index - 1]
            or any(self.kinds[index][column] != "text" for column in [*filled, *self.typed])
            or len({row[column] for column in filled} - later) < len(filled)
        ):
            return False
        korean_above, korean, korean_below = (bool(_HANGUL.search("".join(cells))) for cells in (above, row, later))
        if len(self.typed) == 1:
            return korean_above and korean_below and not korean
        if len(self.typed) > 2 or korean_above != korean:
            return True
        raise unreadable(
            f"Row {index + 1} ({listed(filter(None, row))}) has words in the columns of numbers or dates. "
            f"Set “Header rows” (header_rows) to {count + 1} if it names them, or to {count} if it is data.",
            f"{index + 1}번째 행({listed(filter(None, row))})은 숫자나 날짜 열에 글자가 있어 머리글인지 데이터인지 "
            f"알 수 없습니다. “머리글 행 수”(header_rows)에 머리글이면 {count + 1}, 데이터면 {count}을(를) 넣으세요.",
            "header_rows",
        )

    def _merged_look(self, index: int) -> bool:
        """Among text, only the shape of merged cells tells: this row has gaps where every row below has none."""
        below = [filled for filled in self.filled[index + 1 :] if len(filled) > 1]
        gaps = [column for column in self.filled[index - 1] if not self.rows[index][column]]
        return (
            bool(gaps)
            and len(below) > 1
            and all(column in filled for filled in below for column in gaps)
            and (self.filled[index - 1][0] in gaps)
        )

    def _labelled_block(self, top: int) -> int:
        """Time series often have a blank corner, with a labelled row for each fact about the series under it."""
        first = min(self.typed, default=None)
        if first is None or self.typed[first] != "date" or self.rows[top][first] or first > self.filled[top][0]:
            return 0
        end = top + 1
        while end < len(self.rows) - 1 and self.kinds[end][first] == "text":
            end += 1
        return end - top


def column_names(rows: list[Row]) -> list[str]:
    """One name for each column from the header's rows; "" where it has none."""
    width = max(map(len, rows), default=0)
    rows = [[" ".join(tidy(cell).split()) for cell in row] + [""] * (width - len(row)) for row in rows]
    if len(rows) == 1:
        return rows[0]
    rows = [[cell if cell_kind(cell) != "placeholder" else "" for cell in row] for row in rows]
    used = [column for column in range(width) if any(row[column] for row in rows)]
    if len(rows) > MOST_HEADER_ROWS and all(rows[0][column] for column in used[1:]):
        return rows[0]
    # A row that names every column differently needs no help from a row of units, or of groups.
    for row in rows:
        if len({row[column] for column in used} - {""}) == len(used) and not _repeats_down(rows, used):
            return row
    for depth, row in enumerate(rows[:-1]):
        for column in range(1, width):
            same_group = all(upper[column] == upper[column - 1] for upper in rows[:depth])
            below = [lower for lower in rows[depth + 1 :] if lower[column]]
            if not row[column] and same_group and any(lower[column - 1] for lower in below):
                row[column] = row[column - 1]
    return [" ".join(dict.fromkeys(row[column] for row in rows if row[column])) for column in range(width)]


def _repeats_down(rows: list[Row], used: list[int]) -> bool:
    return any(rows[0][column] and rows[0][column] == rows[1][column] for column in used)
