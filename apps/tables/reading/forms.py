"""From some of a column's values to its type, and to the SQL that converts them all."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from apps.tables.reading import dates, numbers
from apps.tables.reading.cells import is_placeholder, narrow, narrow_sql
from apps.tables.reading.dates import DateForm
from apps.tables.reading.numbers import NumberForm
from apps.tables.relation import literal

_TRUE, _FALSE = ("true", "yes", "y", "1", "예", "참"), ("false", "no", "n", "0", "아니오", "아니요", "거짓")
_DAYS = r"[1-6]\d{4}(?:\.0+)?"
_SERIAL = r"[1-6]\d{4}(?:\.\d+)?"


@dataclass(frozen=True)
class BooleanForm:
    words: int  # how many of the words for true and for false it takes
    sql_type: str = "BOOLEAN"

    def sql(self, cell: str) -> str:
        true, false = (list(words[: self.words]) for words in (_TRUE, _FALSE))
        return f"CASE WHEN lower({cell}) IN {true} THEN true WHEN lower({cell}) IN {false} THEN false END"


@dataclass(frozen=True)
class SerialForm:
    """A spreadsheet's count of days, as a date that lost its format shows."""

    sql_type: str
    written: DateForm | None  # of the column's other cells

    def sql(self, cell: str) -> str:
        moment = f"TIMESTAMP '1899-12-30' + to_seconds(round(CAST({cell} AS DOUBLE) * 86400))"
        pattern = _DAYS if self.sql_type == "DATE" else _SERIAL
        other = self.written.sql(cell) if self.written else "NULL"
        return f"CASE WHEN regexp_full_match({cell}, '{pattern}') THEN {moment} ELSE {other} END"


Form = NumberForm | DateForm | BooleanForm | SerialForm


@dataclass(frozen=True)
class Habits:
    """How to read what a column's own values leave open."""

    point: str | None = None
    order: str | None = None
    point_is_set: bool = False  # by the user, or by a workbook's real numbers


@dataclass(frozen=True)
class Plan:
    """Without a form the column is text, or else, if `empty`, has shown no value yet."""

    form: Form | None = None
    blanks: frozenset[str] = frozenset()
    padded: bool = False
    empty: bool = False
    odd: str | None = None  # the value that keeps the column from the type that was asked for, or that most have

    @property
    def is_text(self) -> bool:
        return not self.form and not self.empty

    def _cell(self, cell: str) -> str:
        return narrow_sql(cell) if self.padded else cell

    def blank_sql(self, cell: str) -> str:
        among = f" OR {self._cell(cell)} IN ({', '.join(map(literal, sorted(self.blanks)))})" if self.blanks else ""
        return f"({self._cell(cell)} IS NULL{among})"

    def value_sql(self, cell: str) -> str:
        """Null where the cell does not fit."""
        return self.form.sql(self._cell(cell)) if self.form else "NULL"


def plan_column(raw: Collection[str], habits: Habits, wanted: str | None = None, lenient: bool = False) -> Plan:
    """`lenient` overlooks values that cannot be of the wanted type."""
    if wanted == "text":
        return Plan()
    narrowed = {text: narrow(text) for text in raw}
    blanks = frozenset(text for text in narrowed.values() if is_placeholder(text))
    values = sorted(set(narrowed.values()) - blanks - {""})
    plan = Plan(blanks=blanks, padded=any(text != tidied for text, tidied in narrowed.items()))
    if lenient:
        values = [text for text in values if _form([text], habits, wanted)]
    if not values:
        return replace(plan, empty=True)
    if form := _form(values, habits, wanted):
        return replace(plan, form=form)
    if wanted:
        return Plan(odd=next((text for text in values if not _form([text], habits, wanted)), values[0]))
    probed = values[:: max(1, len(values) // 10)]
    if sum(bool(_form([text], habits, None)) for text in probed) < 0.6 * len(probed):
        return Plan()
    odd = next((text for text in values if not _form([text], habits, None)), None)
    return Plan(odd=None if odd and odd.isdigit() else odd)  # a code with leading zeros needs no explaining


def _form(values: list[str], habits: Habits, wanted: str | None) -> Form | None:
    if wanted in (None, "number", "integer"):
        number = numbers.number_form(values, habits.point or ".", insist=habits.point_is_set, zeros=bool(wanted))
        if number or wanted:
            return number
    if wanted in (None, "date", "datetime"):
        if date := dates.date_form(values, habits.order, asked=bool(wanted or habits.order)):
            return date
        if wanted:
            return _serial_form(values, habits)
    words = len(_FALSE) if wanted else 1
    return BooleanForm(words) if all(text.lower() in _TRUE[:words] + _FALSE[:words] for text in values) else None


def _serial_form(values: list[str], habits: Habits) -> SerialForm | None:
    others = [text for text in values if not re.fullmatch(_SERIAL, text)]
    written = dates.date_form(others, habits.order, asked=True) if others else None
    if others and (not written or written.doubt or written.sql_type.endswith("ZONE")):
        return None
    days = all(re.fullmatch(_DAYS, text) for text in set(values) - set(others))
    return SerialForm("DATE" if days and (not written or written.sql_type == "DATE") else "TIMESTAMP", written)


def cell_kind(text: str) -> str:
    """For finding the header: "", "placeholder", "number", "date" or "text"."""
    if not (text := narrow(text)):
        return ""
    if is_placeholder(text):
        return "placeholder"
    if not any(map(str.isdigit, text[:12])):
        return "text"
    return "number" if text.isdigit() or numbers.marks_of(text, True) else "date" if dates.parse(text) else "text"
