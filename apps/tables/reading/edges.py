"""Blank rows, and the footnotes under a table."""

import re

from apps.tables.reading.cells import tidy
from apps.tables.reading.header import Head, Row

TAIL_ROWS = 60
_FOOTNOTE = re.compile(
    r"[※©]|[*#]+ |\(c\)|_{3}|`{3}|\(?\d+ rows?\b|주\s?\d*[):]|\d\) |(자료|출처|단위|참고|비고"
    r"|sources?|notes?|quelle|stand)\s?[:)]"
    r"|copyright (©|\(c\)|\d)|(generated|exported):? (on|by|at|from|\d)|end of (report|file|data|list|table)\W*$",
    re.IGNORECASE,
)


def is_blank(row: Row) -> bool:
    return not tidy("".join(row))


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
        # Where rows of data have this column alone, as comments with no score do, so may the last one.
        usual = not apart and column not in head.typed and head.stands_alone(column)
        remark = (_FOOTNOTE.match(text) and not usual) or (prose and (apart or column in head.typed))
        if remark and (head.width > 1 or text == "```"):
            cut = index
    return cut
