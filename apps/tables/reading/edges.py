"""Rows at the edges of a table that are not its data: totals and footnotes."""

import re
from dataclasses import dataclass
from decimal import Decimal

from apps.tables.reading import numbers
from apps.tables.reading.cells import narrow, tidy
from apps.tables.reading.forms import cell_kind
from apps.tables.reading.header import Head, Row

TAIL_ROWS = 60
_TOTAL = re.compile(
    r"[\[(<]?(((grand|overall)?totals?|sum|summe|gesamt(summe)?|insgesamt"
    r"|(총|전체)?(합계|계)|총합|전체|전국|合計|合计))[\])>:]?",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(
    r"[※©]|[*#]+ |\(c\)|_{3}|`{3}|\(?\d+ rows?\b|주\s?\d*[):]|\d\) |(자료|출처|단위|참고|비고"
    r"|sources?|notes?|quelle|stand)\s?[:)]"
    r"|copyright|generated|exported|end of ",
    re.IGNORECASE,
)


def is_blank(row: Row) -> bool:
    return not tidy("".join(row))


def is_total(row: Row) -> bool:
    """Whether it is labelled as a total. Only its numbers can show that it is one."""
    kinds = [cell_kind(cell) for cell in row]
    labels = ["".join(cell.split()) for cell, kind in zip(row, kinds, strict=True) if kind == "text"]
    return "number" in kinds and any(_TOTAL.fullmatch(label) for label in labels[:3])


def is_subtotal(row: Row) -> bool:
    return any(cell.replace(" ", "").lower() in ("소계", "subtotal", "sub-total") for cell in row[:3])


def footnotes_start(tail: list[Row], head: Head) -> int:
    """Where the remarks under the table begin among its last rows: at their end, if there are none."""
    start = cut = len(tail)
    while start and sum(bool(tidy(cell)) for cell in tail[start - 1]) <= 1:
        start -= 1
    for index in reversed(range(start, len(tail))):
        if is_blank(tail[index]):
            continue
        column, text = next((at, tidy(cell)) for at, cell in enumerate(tail[index]) if tidy(cell))
        prose = len(text) > 20 and " " in text
        apart = index > 0 and is_blank(tail[index - 1])
        remark = _FOOTNOTE.match(text) or (prose and (apart or column in head.typed))
        if remark and (head.width > 1 or text == "```"):
            cut = index
    return cut


@dataclass(frozen=True)
class ColumnSum:
    cell: str  # of the total row
    point: str
    total: Decimal
    places: int
    count: int


def adds_up(sums: list[ColumnSum]) -> bool:
    """Whether most of a row's numbers are their columns' sums. The rest may be averages or ratios."""
    agree = differ = 0
    for column in sums:
        if column.point not in numbers.marks_of(text := narrow(column.cell)) or not column.total:
            continue
        stated = numbers.value_of(text, column.point)
        # Figures that were rounded one by one miss their rounded total by a little.
        slack = min(Decimal(column.count).scaleb(-column.places) / 2, abs(column.total) / 1000)
        if abs(stated - column.total) <= slack and column.count > 1:
            agree += 1
        else:
            differ += 1
    return agree > 0 and agree * 2 >= differ
