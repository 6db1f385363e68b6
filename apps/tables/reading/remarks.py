"""Telling the user what the conversion did to each column."""

import re
from collections.abc import Sequence

from apps.tables.reading.conversion import TextColumn
from apps.tables.reading.numbers import NumberForm
from apps.tables.reading.options import Reading, listed

MOST_ODD_COLUMNS = 10
_MAYBE_DATE = re.compile(r"(?i)date|day|due|ed$|[ _](at|on)$|일$")


def note_columns(columns: Sequence[TextColumn], reading: Reading) -> None:
    emptied = [column for column in columns if column.plan.blanks and column.sql_type != "VARCHAR"]
    if emptied:
        marks = listed(sorted({mark for column in emptied for mark in column.plan.blanks}), 10)
        names = listed(column.name for column in emptied)
        reading.note(f"Read {marks} as empty in {names}.", f"{names} 열의 {marks} 값을 빈 값으로 읽었습니다.")
    by_unit: dict[str, list[str]] = {}
    for column in columns:
        if isinstance(column.plan.form, NumberForm) and column.plan.form.unit:
            by_unit.setdefault(column.plan.form.unit, []).append(column.name)
    for unit, members in by_unit.items():
        names = listed(members)
        if unit == "%":
            reading.note(
                f"Read the percentages in {names} as fractions: 12% is 0.12.",
                f"{names} 열의 백분율을 소수로 읽었습니다(12%는 0.12).",
            )
        else:
            reading.note(
                f"Removed “{unit}” from the amounts in {names}.", f"{names} 열의 금액에서 “{unit}”을(를) 뗐습니다."
            )
    for column in columns:
        if column.has_coded_dates and column.sql_type in ("DATE", "TIMESTAMP"):
            reading.note(
                f"Read numbers such as {min(column.seen)} in “{column.name}” as dates.",
                f"“{column.name}” 열의 {min(column.seen)} 같은 숫자를 날짜로 읽었습니다.",
            )
        elif not column.wanted and column.all_match(r"4[2-7]\d{3}") and _MAYBE_DATE.search(column.name):
            reading.note(
                f"Column “{column.name}” holds numbers such as {min(column.seen)}. If they are dates, change its type.",
                f"“{column.name}” 열에는 {min(column.seen)} 같은 숫자가 있습니다. 날짜라면 형식을 바꾸세요.",
            )
    for column in [column for column in columns if column.plan.odd][:MOST_ODD_COLUMNS]:
        odd = listed([column.plan.odd or ""])
        reading.note(
            f"Column “{column.name}” is text because it holds {odd}.",
            f"“{column.name}” 열은 {odd} 값이 있어 텍스트로 읽었습니다.",
        )
