"""How a column spells its dates and times."""

import datetime
import re
from collections.abc import Collection
from dataclasses import dataclass

from apps.tables.relation import literal

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    "(?i:(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?))"
)
_PIVOT_YEAR = 50  # 49 is 2049, and 50 is 1950
_WEEKDAY = r"(?: ?\(?[월화수목금토일](?:요일)?\)?)?"
_CLOCK = r"[ T,]+(오전|오후)? ?(\d\d?)(?::|시 ?)(\d\d?)분?(?:[: ](\d\d?)(?:\.(\d{1,6})0*)?초?)? ?([AaPp][Mm])?"
_ZONE = r" ?(Z|UTC|[-+]\d\d(?::?\d\d)?)"
_FIELDS = ["p0", "p1", "p2", "half", "hour", "minute", "second", "fraction", "meridiem", "zone"]
_ISO = r"\d{4}-\d\d-\d\d"
_ISO_CLOCK = r"[ T](?:[01]\d|2[0-3]):\d\d:\d\d(?:\.\d{1,6})?"


@dataclass(frozen=True)
class Spelling:
    pattern: str  # with three groups
    orders: tuple[str, ...]  # what they may stand for
    on_request: bool = False  # too like a code or a number to be taken for a date unasked

    def full(self, zone: str) -> str:
        return f"{self.pattern}{_WEEKDAY}(?:{_CLOCK}{zone})?"


_SPELLINGS = (
    # One mark throughout: 2017.1/4 is a quarter.
    *(Spelling(rf"(\d{{4}}) ?[{mark}] ?(\d\d?) ?[{mark}] ?(\d\d?)\.?", ("ymd",)) for mark in "-/."),
    Spelling(r"(\d{4}) ?년 ?(\d\d?) ?월 ?(\d\d?) ?일?", ("ymd",)),
    Spelling(r"(\d\d)년 ?(\d\d?)월 ?(\d\d?)일", ("ymd",)),
    Spelling(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})", ("dmy",)),
    *(Spelling(rf"(\d\d?){mark}(\d\d?){mark}(\d{{4}})", ("dmy", "mdy")) for mark in "-/"),
    Spelling(r"(\d\d?)/(\d\d?)/(\d\d)", ("dmy", "mdy", "ymd")),
    Spelling(rf"(\d\d?)(?:st|nd|rd|th)?[-./ ]+{_MONTH}[-.,/ ]+(\d{{4}}|\d\d)", ("dmy",)),
    Spelling(rf"{_MONTH}\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})", ("mdy",)),
    Spelling(r"(\d\d?)[-.] ?(\d\d?)[-.] ?(\d\d)\.?", ("dmy", "mdy", "ymd"), on_request=True),
    Spelling(r"(\d{4})(\d\d)(\d\d)", ("ymd",), on_request=True),
)
_COMPILED = {spelling: re.compile(spelling.full(f"(?:{_ZONE})?"), re.ASCII) for spelling in _SPELLINGS}


@dataclass(frozen=True)
class _Parsed:
    spelling: Spelling
    orders: frozenset[str]  # those that give a real date
    timed: bool
    zoned: bool


def parse(text: str, asked: bool = False) -> _Parsed | None:
    for spelling, pattern in _COMPILED.items():
        if (asked or not spelling.on_request) and (match := pattern.fullmatch(text)):
            found = dict(zip(_FIELDS, match.groups(), strict=True))
            orders = frozenset(order for order in spelling.orders if _is_real(found, order))
            return _Parsed(spelling, orders, bool(found["hour"]), bool(found["zone"])) if orders else None
    return None


def _is_real(found: dict[str, str], order: str) -> bool:
    year, month, day = (found[f"p{order.index(part)}"] for part in "ymd")
    try:
        datetime.date(
            int(year) + (2000 if len(year) == 2 else 0),
            int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1,
            int(day),
        )
        datetime.time(int(found["hour"] or 0), int(found["minute"] or 0), int(found["second"] or 0))
    except ValueError:
        return False
    return len(year) > 1


@dataclass(frozen=True)
class DateForm:
    sql_type: str
    spellings: tuple[Spelling, ...]  # none: ISO
    orders: tuple[str, ...]  # those still possible for the spellings that have several; the first is used
    doubt: str | None  # a value that they read differently

    def sql(self, cell: str) -> str:
        """Null where the cell is not of this form."""
        if not self.spellings:
            pattern = _ISO if self.sql_type == "DATE" else f"{_ISO}(?:{_ISO_CLOCK})?"
            return f"CASE WHEN regexp_full_match({cell}, '{pattern}') THEN TRY_CAST({cell} AS {self.sql_type}) END"
        return f"coalesce({', '.join(self._spelt(cell, spelling) for spelling in self.spellings)})"

    def _spelt(self, cell: str, spelling: Spelling) -> str:
        zoned = self.sql_type.endswith("ZONE")
        pattern = literal(f"^(?:{spelling.full(_ZONE if zoned else '()')})$")
        first, *others = (self._value(order) for order in (self.orders if spelling.orders[1:] else spelling.orders))
        # While the order is in doubt, a value that settles it must not pass.
        checks = [f"{other} IS NOT NULL" if self.doubt else f"{other} = {first}" for other in others]
        checks.append("m.zone <> ''" if zoned else "m.hour = ''" if self.sql_type == "DATE" else "true")
        body = f"CASE WHEN {' AND '.join(checks)} THEN {first} END"
        return f"list_transform([regexp_extract({cell}, {pattern}, {_FIELDS})], lambda m: {body})[1]"

    def _value(self, order: str) -> str:
        year, month, day = (f"m.p{order.index(part)}" for part in "ymd")
        year = f"CASE WHEN length({year}) = 2 THEN if({year} < '{_PIVOT_YEAR}', '20', '19') ELSE '' END || {year}"
        month = f"if({month} < 'A', {month}, CAST(list_position({list(_MONTHS)}, lower(left({month}, 3))) AS VARCHAR))"
        text = f"{year} || '-' || {month} || '-' || {day}"
        if self.sql_type != "DATE":
            hour = (
                "CASE WHEN m.half = '' AND m.meridiem = '' THEN TRY_CAST(m.hour AS INT) ELSE TRY_CAST(m.hour AS INT) "
                "% 12 + if(m.half = '오후' OR lower(m.meridiem) = 'pm', 12, 0) END"
            )
            clock = (
                f"' ' || {hour} || ':' || lpad(m.minute, 2, '0') || ':' || lpad(m.second, 2, '0') "
                "|| '.' || rpad(m.fraction, 6, '0') || replace(m.zone, 'UTC', 'Z')"
            )
            text += f" || if(m.hour = '', '', {clock})"
        return f"TRY_CAST({text} AS {self.sql_type})"


def date_form(texts: Collection[str], order: str | None, *, asked: bool) -> DateForm | None:
    """The form of all these values, if they are all dates. `order` decides where the values do not."""
    parsed: dict[str, _Parsed] = {}
    for text in texts:
        if not (one := parse(text, asked)):
            return None
        parsed[text] = one
    if len({one.zoned for one in parsed.values()}) > 1:
        return None
    timed, zoned = any(one.timed for one in parsed.values()), any(one.zoned for one in parsed.values())
    sql_type = "TIMESTAMP WITH TIME ZONE" if zoned else "TIMESTAMP" if timed else "DATE"
    if all(re.fullmatch(f"{_ISO}(?:{_ISO_CLOCK})?", text) for text in texts):
        return DateForm(sql_type, (), (), None)
    open_ended = {text: one.orders for text, one in parsed.items() if one.spelling.orders[1:]}
    orders = sorted(frozenset.intersection(*open_ended.values())) if open_ended else []
    if open_ended and not orders:
        return None
    if order in orders:
        orders = [order]
    spellings = tuple(spelling for spelling in _SPELLINGS if any(one.spelling is spelling for one in parsed.values()))
    doubts = [text for text in open_ended if orders[1:] and not re.match(r"(\d+)\D\1\D\d{4}", text)]  # not 02/02/2026
    return DateForm(sql_type, spellings, tuple(orders), min(doubts, default=None))
