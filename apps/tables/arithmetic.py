"""SQL for exact sums, products and quotients. DuckDB alone divides in floats and rounds decimals to fit each other."""

from dataclasses import dataclass
from decimal import Decimal

from apps.tables.records import number_type
from apps.tables.relation import MAX_DIGITS, common_type, kind_of, literal, scale_of

QUOTIENT_PLACES = 12
_PRODUCT_PLACES = 18
# As quantiles, the two values that a median lies between. DuckDB's own median goes through floats.
MIDDLES = "[0.5, 0.500000000001]"


@dataclass(frozen=True)
class Value:
    sql: str
    type: str

    @property
    def kind(self) -> str:
        return kind_of(self.type)

    def cast(self, sql_type: str) -> "Value":
        return self if sql_type == self.type else Value(f"CAST({self.sql} AS {sql_type})", sql_type)


def decimal_type(scale: int) -> str:
    return f"DECIMAL({MAX_DIGITS},{scale})"


def number(value: Decimal | int) -> Value:
    sql_type = "DOUBLE"
    if abs(Decimal(value).adjusted()) < MAX_DIGITS:
        whole, _, fraction = f"{Decimal(value).copy_abs():f}".partition(".")
        value, sql_type = Decimal(value), number_type(len(whole), len(fraction)) or sql_type
    return Value(f"CAST({literal(str(value))} AS {sql_type})", sql_type)


def alike(*values: Value) -> list[Value] | None:
    """The values in one type that holds them all, if they are of one kind."""
    shared = common_type(value.type for value in values)
    return [value.cast(shared) for value in values] if shared else None


def add(left: Value, operator: str, right: Value) -> Value:
    """For +, - and %."""
    floats = "float" in (left.kind, right.kind)
    shared = "DOUBLE" if floats else decimal_type(max(scale_of(left.type), scale_of(right.type)))
    if left.type == right.type == "BIGINT":
        shared = "BIGINT"
    return Value(f"({left.cast(shared).sql} {operator} {right.cast(shared).sql})", shared)


def multiply(left: Value, right: Value) -> Value:
    scales = scale_of(left.type), scale_of(right.type)
    if "float" in (left.kind, right.kind) or sum(scales) > 2 * QUOTIENT_PLACES:
        return Value(f"({left.cast('DOUBLE').sql} * {right.cast('DOUBLE').sql})", "DOUBLE")
    sql = f"({left.cast(decimal_type(scales[0])).sql} * {right.cast(decimal_type(scales[1])).sql})"
    return Value(sql, decimal_type(sum(scales))).cast(decimal_type(min(sum(scales), _PRODUCT_PLACES)))


def divide(left: Value, right: Value) -> Value:
    """Rounded to `QUOTIENT_PLACES`, a tie to the even digit. The caller sees to it that `right` is not zero."""
    roughly = Value(f"({left.cast('DOUBLE').sql} / {right.cast('DOUBLE').sql})", "DOUBLE")
    if "float" in (left.kind, right.kind):
        return roughly
    places = max(QUOTIENT_PLACES, scale_of(left.type))
    whole_digits = MAX_DIGITS - places - scale_of(right.type)
    if whole_digits < 1:
        return roughly
    result, top = decimal_type(places), f"DECIMAL({whole_digits + scale_of(left.type)},{scale_of(left.type)})"
    bottom = right.cast(decimal_type(scale_of(right.type)))
    exact = f"CAST(decimal_division(TRY_CAST({left.sql} AS {top}), {bottom.sql}, {places}) AS {result})"
    # Only numbers too long for that go through floats.
    return Value(f"coalesce({exact}, {roughly.cast(result).sql})", result)
