"""The rules for plain values: their kinds, exact arithmetic, comparison and text."""

import decimal
import operator
from collections.abc import Callable
from decimal import Decimal
from itertools import chain
from typing import Any

from apps.common import exact_json
from apps.common.errors import UserError
from apps.workflows.sdk.handles import is_file, is_table

Number = int | Decimal

MAX_DIGITS = 1000
MAX_SIZE = 32_000_000  # characters that one expression or template may build
_TRAPS = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow]
EXACT = decimal.Context(MAX_DIGITS, Emax=MAX_DIGITS, Emin=-MAX_DIGITS, traps=[*_TRAPS, decimal.Inexact])
ROUNDED = decimal.Context(34, Emax=MAX_DIGITS, Emin=-MAX_DIGITS, traps=_TRAPS)

KINDS: dict[type, tuple[str, str]] = {
    str: ("text", "텍스트"),
    int: ("a number", "숫자"),
    Decimal: ("a number", "숫자"),
    bool: ("true/false", "참/거짓"),
    list: ("a list", "목록"),
    dict: ("an object", "객체"),
    type(None): ("null", "빈 값"),
}


def problem(message: str, ko: str) -> UserError:
    return UserError(message, ko=ko, code="expression")


def too_big() -> UserError:
    return problem("The result is too large.", "결과가 너무 큽니다.")


def describe(value: Any) -> tuple[str, str]:
    """Its kind, and the value itself if that is short."""
    if is_table(value):
        return "a table", "표"
    english, korean = KINDS[type(value)]
    shown = f" ({exact_json.dumps(value)[:40]})" if type(value) in (str, int, Decimal) else ""
    return english + shown, korean + shown


def mismatch(verb: tuple[str, str], left: Any, right: Any) -> UserError:
    (a, a_ko), (b, b_ko) = describe(left), describe(right)
    hint = ("", "")
    if {KINDS[type(left)], KINDS[type(right)]} == {KINDS[str], KINDS[int]}:
        hint = (" Convert one with number() or text().", " number() 또는 text()로 변환하세요.")
    return problem(
        f"Cannot {verb[0]} {a} and {b}.{hint[0]}", f"{a_ko}와(과) {b_ko}은(는) {verb[1]} 수 없습니다.{hint[1]}"
    )


def is_number(value: Any) -> bool:
    return type(value) in (int, Decimal)


def is_true(value: Any) -> bool:
    return value if type(value) is bool else bool(value["row_count"] if is_table(value) else value)


def tidy(number: Decimal) -> Number:
    """A whole number with no decimal places is an int, as it will be once stored."""
    if not number.is_finite() or abs(number.adjusted()) > MAX_DIGITS:
        raise too_big()
    return int(number) if number.same_quantum(number.to_integral_value()) else number


def calculate(operation: Callable[[Any, Any], Decimal], left: Any, right: Any) -> Number:
    if not (is_number(left) and is_number(right)):
        raise mismatch(("calculate with", "계산할"), left, right)
    try:
        return tidy(operation(left, right))
    except decimal.DecimalException:
        if right == 0:
            raise problem("Cannot divide by zero.", "0으로 나눌 수 없습니다.") from None
        raise problem("The result is too large, or is not a number.", "결과가 너무 크거나 숫자가 아닙니다.") from None


def add(left: Any, right: Any) -> Any:
    if type(left) is type(right) and type(left) in (str, list):
        return left + right
    return calculate(EXACT.add, left, right)


def floor_divide(left: Number, right: Number) -> Decimal:
    # Decimal truncates towards zero. Spreadsheets and Python round down.
    quotient, remainder = EXACT.divmod(left, right)
    return EXACT.subtract(quotient, 1) if remainder and (left < 0) != (right < 0) else quotient


def modulo(left: Number, right: Number) -> Decimal:
    return EXACT.subtract(left, EXACT.multiply(floor_divide(left, right), right))


def power(base: Number, exponent: Number) -> Decimal:
    try:
        return (EXACT if type(exponent) is int and exponent >= 0 else ROUNDED).power(base, exponent)
    except decimal.Inexact:
        return ROUNDED.power(base, exponent) if type(base) is Decimal else Decimal("Infinity")


def equal(left: Any, right: Any) -> bool:
    if left is not None and right is not None and KINDS[type(left)] != KINDS[type(right)]:
        raise mismatch(("compare", "비교할"), left, right)
    return bool(left == right)


def ordered(compare: Callable[[Any, Any], bool], left: Any, right: Any) -> bool:
    if not (is_number(left) and is_number(right)) and not (type(left) is str and type(right) is str):
        raise mismatch(("compare", "비교할"), left, right)
    return compare(left, right)


def contains(whole: Any, part: Any) -> bool:
    if type(whole) is list:
        return any(equal(item, part) for item in whole)
    if type(whole) in (str, dict) and type(part) is str:
        return operator.contains(whole, part)
    raise mismatch(("search with", "검색할"), part, whole)


def size(value: Any, limit: int = MAX_SIZE) -> int:
    """Roughly its length as JSON. Counting stops past `limit`, since a list can hold one big value many times."""
    if type(value) not in (list, dict):
        return len(value) + 8 if type(value) is str else 8
    total, level = 8, [value]
    while level and (total := total + 8 * sum(map(len, level))) <= limit:
        parts = list(chain.from_iterable(level))
        parts += chain.from_iterable([part.values() for part in level if type(part) is dict])
        total += sum([len(part) for part in parts if type(part) is str])
        level = [part for part in parts if type(part) in (list, dict)]
    return total


class NeedsRows(Exception):
    """A table's preview is not the whole of it. The engine loads the rest and evaluates again."""

    def __init__(self, table: dict[str, Any]) -> None:
        self.table = table


def rows_of(table: dict[str, Any], loaded: dict[str, list[Any]]) -> list[Any]:
    if len(table["rows"]) == table["row_count"]:
        return table["rows"]
    if table["id"] not in loaded:
        raise NeedsRows(table)
    return loaded[table["id"]]


def to_text(value: Any, loaded: dict[str, list[Any]] | None = None) -> str:
    if type(value) is str:
        return value
    if value is None:
        return ""
    if type(value) is Decimal and abs(value.adjusted()) <= MAX_DIGITS:
        return format(value, "f")
    if is_table(value):
        return _markdown([column["name"] for column in value["columns"]], rows_of(value, loaded or {}))
    return value["name"] if is_file(value) else exact_json.dumps(value)


def _markdown(names: list[str], rows: list[dict[str, Any]]) -> str:
    def line(cells: list[Any]) -> str:
        return "| " + " | ".join(" ".join(to_text(cell).replace("|", "\\|").splitlines()) for cell in cells) + " |"

    return "\n".join([line(names), line(["---"] * len(names)), *(line([row[n] for n in names]) for row in rows)])
