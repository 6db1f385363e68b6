"""Rows at the edges of a table that are not its data: totals and footnotes."""

import re
from collections.abc import Mapping

from apps.tables.reading import numbers
from apps.tables.reading.cells import narrow, tidy
from apps.tables.reading.conversion import TextColumn
from apps.tables.reading.forms import cell_kind
from apps.tables.reading.header import Head, Row
from apps.tables.relation import Relation, quote, scale_of
from apps.tables.sandbox import Sandbox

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


def adds_up(box: Sandbox, table: Relation, columns: Mapping[int, TextColumn], row: Row) -> bool:
    """Whether enough of a row's numbers are their columns' sums. The rest may be averages or ratios."""
    stated = [
        (quote(column.name), numbers.value_of(text, form.point), scale_of(form.sql_type))
        for index, column in columns.items()
        if isinstance(form := column.plan.form, numbers.NumberForm)
        and index < len(row)
        and form.point in numbers.marks_of(text := narrow(row[index]))
    ]
    if not stated:
        return False
    parts = ", ".join(f"[sum(CAST({name} AS DOUBLE)), count({name})]" for name, *_ in stated)
    agreements = [
        # Figures that were rounded one by one miss their rounded total by a little.
        count > 1 and abs(float(value) - total) <= min(count / 10**places / 2, abs(total) / 1000)
        for (_, value, places), (total, count) in zip(
            stated, box.fetch(f"SELECT {parts} FROM {table.sql}")[0], strict=True
        )
        if total
    ]
    return any(agreements) and sum(agreements) * 3 >= len(agreements)
