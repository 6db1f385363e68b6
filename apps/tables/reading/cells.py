"""Tidying a cell's text. Each rule is here twice, for Python and for SQL, and the two must agree."""

import unicodedata

from apps.tables.relation import literal

_EDGES = " \t\r\n\u00a0\u3000\u202f\u200b\ufeff"
_WIDE = "０１２３４５６７８９，．－＋％／：（）￦−\u00a0\u202f\u2009’"
_NARROW = "0123456789,.-+%/:()₩-   '"
_NARROWED = str.maketrans(_WIDE, _NARROW)
_UNTIDY = rf"^[{_EDGES}=']|[{_EDGES}]$|[\x00\xa0\x{{300}}-\x{{36f}}\x{{1160}}-\x{{11ff}}\x{{3099}}\x{{309a}}]"

# What people and programs write for "no value". They count as empty only among numbers, dates and booleans.
PLACEHOLDERS = frozenset(
    "- -- --- – — ― . .. ... … ? / x * na n/a n.a. n.a nan nat null none nil \\n 없음 해당없음 미상 0000-00-00 "  # noqa: SIM905
    "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc!".split()
)


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\0", "").replace("\u00a0", " ").strip(_EDGES))


def tidy_sql(cell: str, from_csv: bool = False) -> str:
    """In CSV, `="007"` and `'=1` are ways to keep a spreadsheet from changing text, and are undone."""
    tidied = f"nfc_normalize(trim(replace(replace({cell}, chr(0), ''), chr(160), ' '), {literal(_EDGES)}))"
    if from_csv:
        tidied = rf"""regexp_replace({tidied}, '^="([^"]*)"$|^''(''*[-=+@\t\r])', '\1\2')"""
    return f"CASE WHEN regexp_matches({cell}, {literal(_UNTIDY)}) THEN nullif({tidied}, '') ELSE {cell} END"


def narrow(text: str) -> str:
    """A number or date, in the characters that its patterns expect."""
    return text.replace("\0", "").strip(_EDGES).translate(_NARROWED)


def narrow_sql(cell: str) -> str:
    trimmed = f"trim(replace({cell}, chr(0), ''), {literal(_EDGES)})"
    slow = f"nullif(translate({trimmed}, {literal(_WIDE)}, {literal(_NARROW)}), '')"
    return f"CASE WHEN regexp_matches({cell}, '[^ -~]') THEN {slow} ELSE nullif(trim({cell}), '') END"


def is_placeholder(text: str) -> bool:
    return text.lower() in PLACEHOLDERS or text.strip("₩$€£ ") == "-"
