"""How a column spells its numbers."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

from apps.tables.records import number_type
from apps.tables.relation import literal

_UNIT = r"[₩$€£¥\\]|KRW|USD|EUR|GBP|CHF|JPY"
_PARTS = re.compile(
    rf"(?P<before>\(?[-+]? ?(?P<prefix>{_UNIT})? ?[-+(]?)(?P<body>[.,]?\d(?:[\d.,' ]*\d)?(?:[eE][-+]?\d{{1,3}})?)"
    rf"(?P<after>\)? ?(?P<suffix>%|원|{_UNIT})?[-)]?)",
    re.ASCII,
)
_EITHER = r"[1-9]\d{0,2}[.,]\d{3}"  # 1,234 is a thousand and more, or one and a bit
_ONES = str.maketrans("23456789", "1" * 8)
_LATER_DIGITS = re.compile(r"(?<=[01])1")
_OTHER_MARK = {".": ",", ",": "."}


def _body_pattern(point: str, *, grouped: bool, scale: str, exponent: bool, zeros: bool) -> str:
    whole = r"\d+" if zeros else r"0|[1-9]\d*"
    if grouped:
        whole += rf"|[1-9]\d{{0,2}}(?:[{_OTHER_MARK[point]} ']\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    pattern = rf"(?:(?:{whole})(?:[{point}]\d{scale})?|[{point}]\d{scale})" if scale else f"(?:{whole})"
    # 12E3 is more often a code than a number, so an exponent needs a sign or a fraction.
    return rf"(?:{pattern}(?:[eE][-+]\d{{1,3}})?|\d[{point}]\d+[eE][-+]?\d{{1,3}})" if exponent else pattern


_BODIES = {
    (point, zeros): re.compile(_body_pattern(point, grouped=True, scale="+", exponent=True, zeros=zeros), re.ASCII)
    for point in ".,"
    for zeros in (False, True)
}


def _split(text: str) -> re.Match[str] | None:
    if not (parts := _PARTS.fullmatch(text)):
        return None
    signs = re.sub(r"[^-+()]", "", parts["before"] + parts["after"])
    is_phone = signs == "+" and re.fullmatch(r"[\d ]{8,}", parts["body"])
    return parts if signs in ("", "-", "+", "()") and not is_phone else None


def marks_of(text: str, zeros: bool = False) -> set[str]:
    """The decimal marks under which this is a number. Without `zeros`, 007 is a code."""
    parts = _split(text)
    return {point for point in ".," if parts and _BODIES[point, zeros].fullmatch(parts["body"])}


def value_of(text: str, point: str) -> Decimal:
    parts = _split(text)
    assert parts
    digits = re.sub(rf"[{_OTHER_MARK[point]} ']", "", parts["body"]).replace(",", ".")
    negative = re.search(r"[-(]", parts["before"] + parts["after"])
    sign, figures, exponent = Decimal(f"-{digits}" if negative else digits).as_tuple()
    return Decimal((sign, figures, int(exponent) - (2 if parts["suffix"] == "%" else 0)))


@dataclass(frozen=True)
class NumberForm:
    """It accepts only spellings like those it was made from, so that any other value gets looked at."""

    point: str
    sql_type: str
    body: str  # a pattern
    wrappings: frozenset[tuple[str, str]]  # what stands before and after it, such as ("-$", "")
    plain: bool  # DuckDB can cast it as it is
    exponent: bool
    unit: str
    proven: bool  # no other decimal mark could be meant
    doubt: str | None  # a value that the other decimal mark would read differently, as it would all the rest

    def sql(self, cell: str) -> str:
        """Null where the cell is not of this form."""
        if self.plain:
            value = f"TRY_CAST({cell} AS {self.sql_type})"
            return f"CASE WHEN regexp_full_match({cell}, {literal('-?' + self.body)}) THEN {value} END"
        core = rf"regexp_extract({cell}, '[.,]?\d(?:.*\d)?')"
        digits = f"replace(regexp_replace({core}, {literal(f'[^-+0-9eE{self.point}]')}, '', 'g'), ',', '.')"
        text = f"(CASE WHEN regexp_matches({cell}, '^[^0-9]*[-(]|-$') THEN '-' ELSE '' END || {digits}"
        text += " || 'e-2')" if self.unit == "%" else ")"
        value = f"TRY_CAST({text} AS {self.sql_type})"
        pattern = "|".join(f"{_escaped(before)}{self.body}{_escaped(after)}" for before, after in self.wrappings)
        fits = rf"regexp_full_match({cell}, {literal(pattern)}) AND NOT regexp_full_match({cell}, '\+[\d ]{{8,}}')"
        if self.exponent:  # the cast would round a value that has more places than any seen so far
            fits += f" AND TRY_CAST(CAST({value} AS VARCHAR) AS DOUBLE) = TRY_CAST({text} AS DOUBLE)"
        return f"CASE WHEN {fits} THEN {value} END"


def _escaped(text: str) -> str:
    return re.sub(r"([\\$()+])", r"\\\1", text)


def number_form(texts: Collection[str], prefer: str, *, insist: bool, zeros: bool) -> NumberForm | None:
    """The form of all these values, if they are all numbers. With `insist`, only the preferred decimal mark will do."""
    texts = {_shape(text): text for text in texts}.values()
    marks = {prefer} if insist else {".", ","}
    for text in texts:
        if not (marks := marks & marks_of(text, zeros)):
            return None
    point = prefer if prefer in marks else next(iter(marks))
    parts = [match for text in texts if (match := _split(text))]
    bodies = [match["body"] for match in parts]
    units = {match["prefix"] or match["suffix"] or "" for match in parts}
    wrappings = frozenset((match["before"], match["after"]) for match in parts)
    exponent = any("e" in body.lower() for body in bodies)
    if len(units - {""}) > 1 or ("%" in units and (len(units) > 1 or exponent)):
        return None
    if not zeros and all(re.fullmatch(r"\(\d+\)", text) for text in texts):
        return None  # (1), (2), (3) number a list
    unit = max(units)
    shapes = [value_of(text, point).as_tuple() for text in texts]
    scale = max(0, *(-int(shape.exponent) for shape in shapes))
    if exponent:
        scale = max(0, *(-int(shape.exponent) - _trailing_zeros(shape.digits) for shape in shapes))
    sql_type = number_type(max(1, *(len(shape.digits) + int(shape.exponent) for shape in shapes)), scale)
    if not sql_type:
        if not (scale or exponent) or any(len(shape.digits) > 17 for shape in shapes):
            return None
        sql_type = "DOUBLE"
    doubt = next((body for body in sorted(bodies) if re.fullmatch(_EITHER, body)), None) if len(marks) == 2 else None
    grouped = any(re.search(rf"[{_OTHER_MARK[point]} ']", body) for body in bodies)
    written = scale - (2 if unit == "%" else 0)
    places = "+" if exponent or sql_type == "DOUBLE" else f"{{1,{written}}}" if written else ""
    body = _body_pattern(point, grouped=grouped, scale=places, exponent=exponent, zeros=zeros)
    if doubt:
        undecided = _body_pattern(point, grouped=False, scale="", exponent=False, zeros=zeros)
        body = rf"(?:{undecided}|[1-9]\d{{0,2}}(?:[ ']\d{{3}})+|[1-9]\d{{0,2}}[{doubt[-4]}]\d{{3}})"
    plain = wrappings <= {("", ""), ("-", "")} and not (grouped or exponent or doubt) and (point == "." or not scale)
    return NumberForm(point, sql_type, body, wrappings, plain, exponent, unit, len(marks) == 1, doubt)


def _shape(text: str) -> str:
    """Numbers that differ only in their digits, but for a leading zero or an exponent, are spelt alike."""
    return text if "e" in text.lower() else _LATER_DIGITS.sub("0", text.translate(_ONES))


def _trailing_zeros(digits: tuple[int, ...]) -> int:
    return len(digits) - len("".join(map(str, digits)).rstrip("0")) if any(digits) else 400
