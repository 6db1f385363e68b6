import decimal
import re
from decimal import Decimal
from functools import cache
from typing import Any

from apps.workflows.engine.expressions.functions.registry import function
from apps.workflows.engine.expressions.values import EXACT, MAX_DIGITS, ROUNDED, Number, calculate, problem, tidy

_WRITTEN = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d+)?([eE][+-]?\d{1,3})?", re.ASCII)


@function("텍스트를 숫자로 바꿉니다.", 'number("1,200.50")', Decimal("1200.50"))
def number(value: str | int | Decimal) -> Number:
    """Text as a number. Commas may separate thousands."""
    if not isinstance(value, str):
        return value
    if not _WRITTEN.fullmatch(value.strip()):
        raise problem(f"“{value[:40]}” is not a number.", f"“{value[:40]}”은(는) 숫자가 아닙니다.")
    return tidy(Decimal(value.replace(",", "")))


@cache
def _context(rounding: str) -> decimal.Context:
    return decimal.Context(MAX_DIGITS, rounding=rounding)


def _rounded(value: Number, places: int, rounding: str) -> Number:
    context = _context(rounding)
    return calculate(lambda a, b: context.plus(context.quantize(a, context.scaleb(1, -b))), value, places)


@function("반올림합니다. 스프레드시트처럼 5는 올립니다.", "round(2.345, 2)", Decimal("2.35"))
def round_(value: Number, places: int = 0) -> Number:
    """Rounded, with halves away from zero as in a spreadsheet."""
    return _rounded(value, places, decimal.ROUND_HALF_UP)


@function("내림합니다.", "floor(2.9)", 2)
def floor(value: Number, places: int = 0) -> Number:
    """Rounded down."""
    return _rounded(value, places, decimal.ROUND_FLOOR)


@function("올림합니다.", "ceil(2.1)", 3)
def ceil(value: Number, places: int = 0) -> Number:
    """Rounded up."""
    return _rounded(value, places, decimal.ROUND_CEILING)


@function("소수 부분을 버린 정수입니다.", 'int("-2.9")', -2)
def int_(value: str | int | Decimal) -> Number:
    """The whole part of a number, or of text that is one."""
    return _rounded(number(value), 0, decimal.ROUND_DOWN)


@function("절댓값입니다.", "abs(-3)", 3)
def abs_(value: Number) -> Number:
    """Without its sign."""
    return tidy(Decimal(value).copy_abs())


@function("천 단위 쉼표를 넣은 텍스트입니다.", "format_number(1234567.891, 2)", "1,234,567.89")
def format_number(value: Number, places: int | None = None) -> str:
    """As text with thousands separators."""
    return format(Decimal(tidy(Decimal(value)) if places is None else round_(value, places)), ",f")


@function("목록의 합계입니다. null은 건너뜁니다.", "sum([0.10, 0.20])", Decimal("0.30"))
def sum_(items: list[Any]) -> Number:
    """The total of a list, leaving out nulls."""
    total: Number = 0
    for item in items:
        if item is not None:
            total = calculate(EXACT.add, total, item)
    return total


@function("목록의 평균입니다. null은 건너뜁니다.", "average([1, 2])", Decimal("1.5"))
def average(items: list[Any]) -> Number | None:
    """The mean of a list, leaving out nulls. Null if nothing is left."""
    count = sum(item is not None for item in items)
    return calculate(ROUNDED.divide, sum_(items), count) if count else None
