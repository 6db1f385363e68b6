"""Rows that add up other rows. A label makes one a suspect; only its numbers can show that it is one."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from apps.tables.reading import numbers
from apps.tables.reading.cells import narrow
from apps.tables.reading.conversion import TextColumn
from apps.tables.reading.forms import cell_kind
from apps.tables.reading.header import Row
from apps.tables.relation import NUMERIC, Relation, literal, quote, scale_of
from apps.tables.sandbox import Sandbox

_LABEL_COLUMNS = 3
_PROOF_COLUMNS = 30
_TOTAL = re.compile(
    r"[\[(<]?(((grand|overall)?totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt"
    r"|(총|전체)?(합계|계)|총합|전체|전국|合計|合计))[\])>:]?",
    re.IGNORECASE,
)
# As typed, and as Excel's Subtotal command labels them: "East Total", "서울 요약".
_SUBTOTAL = r"(?i)(^|[ \[(<])(소 *계|sub[- ]?total|zwischensumme)[\])>:]?$|\S (total|요약|합계|계)$"


def is_total(row: Row) -> bool:
    kinds = [cell_kind(cell) for cell in row]
    labels = ["".join(cell.split()) for cell, kind in zip(row, kinds, strict=True) if kind == "text"]
    return "number" in kinds and any(_TOTAL.fullmatch(label) for label in labels[:_LABEL_COLUMNS])


def adds_up(box: Sandbox, table: Relation, columns: Mapping[int, TextColumn], row: Row) -> bool:
    """Whether a row that was set aside is the total of the table."""
    stated = [
        (quote(column.name), numbers.value_of(text, form.point), scale_of(form.sql_type))
        for index, column in columns.items()
        if isinstance(form := column.plan.form, numbers.NumberForm)
        and index < len(row)
        and form.point in numbers.marks_of(text := narrow(row[index]))
    ]
    if not stated:
        return False
    parts = ", ".join(f"[sum(CAST({name} AS DOUBLE)), count({name}), min({name}), max({name})]" for name, *_ in stated)
    facts = box.fetch(f"SELECT {parts} FROM {table.sql}")[0]
    agreements = [
        count > 1 and _is_sum(value, total, count, places)
        for (_, value, places), (total, count, least, most) in zip(stated, facts, strict=True)
        if total and not (value == most + 1 == least + count)  # a third row's number is the sum of the first two
    ]
    return _enough(agreements)


def subtotal_rows(box: Sandbox, table: Relation) -> tuple[set[int], bool]:
    """The positions of the rows that are labelled as subtotals, and whether each is the sum of its group."""
    labels = [quote(name) for name in table.types if table.kind(name) == "text"][:_LABEL_COLUMNS]
    figures = [name for name in table.types if table.kind(name) in NUMERIC][:_PROOF_COLUMNS]
    labelled = " OR ".join(f"regexp_matches({label}, {literal(_SUBTOTAL)})" for label in labels)
    if not labels or not figures or not box.fetch(f"FROM {table.sql} WHERE {labelled} LIMIT 1"):
        return set(), False
    sums = ", ".join(f"sum(CAST({quote(name)} AS DOUBLE))" for name in figures)
    # The groups take turns with the labelled rows, so a labelled row's neighbours are the groups above and below it.
    found = box.fetch(
        f"SELECT 2 * _before - CAST(_labelled AS INTEGER), min({table.position}), count(*), {sums} FROM ("
        f"SELECT *, coalesce({labelled}, false) AS _labelled, count(*) FILTER (_labelled) OVER "
        f"(ORDER BY {table.position} ROWS UNBOUNDED PRECEDING) AS _before FROM {table.numbered}) GROUP BY 1"
    )
    turns = {turn: (count, sums) for turn, _, count, *sums in found}
    suspects = {turn: position for turn, position, *_ in found if turn % 2}
    places = [scale_of(table.types[name]) for name in figures]

    def adds_up_group(turn: int, side: int) -> bool:
        count, totals = turns.get(turn + side, (0, []))
        return _enough(
            [
                _is_sum(value, total, count, scale)
                for value, total, scale in zip(turns[turn][1], totals, places, strict=False)
                if value is not None and total is not None and (value or total)
            ]
        )

    several = any(count > 1 for count, _ in turns.values())
    return set(suspects.values()), several and any(
        all(adds_up_group(turn, side) for turn in suspects) for side in (-1, 1)
    )


def _is_sum(value: Decimal | float, total: float, count: float, places: int) -> bool:
    """Figures that were rounded one by one miss their rounded total by a little."""
    return abs(float(value) - total) <= min(count / 10**places / 2, abs(total) / 1000)


def _enough(agreements: Sequence[bool]) -> bool:
    """The other columns may be averages or ratios."""
    return any(agreements) and sum(agreements) * 3 >= len(agreements)
