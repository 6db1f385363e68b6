"""A formula as typed SQL. Arithmetic is exact, and text never passes for a number."""

import difflib
from collections.abc import Callable
from decimal import Decimal
from functools import reduce
from typing import Any

from apps.tables import arithmetic
from apps.tables.arithmetic import Value, decimal_type
from apps.tables.binding import as_text
from apps.tables.columns import UNTYPED, korean, number_column, operand, unify
from apps.tables.failures import fail_sql
from apps.tables.formulas.functions import FUNCTIONS
from apps.tables.formulas.parser import Call, Column, Constant, Tree, parse, wrong
from apps.tables.reading import dates
from apps.tables.relation import NUMERIC, TEMPORAL, Relation, as_text_sql, literal, scale_of
from apps.tables.sandbox import Sandbox
from apps.workflows.sdk import Interpolated, UserError

MOST_SQL = 500_000  # characters; a division repeats its operands, so nested ones multiply
_BY_ZERO = (
    "Row {} divides by zero. To leave such rows empty, write if([b] = 0, null, [a] / [b]).",
    "{}번째 행에서 0으로 나눕니다. 그런 행을 비워 두려면 if([b] = 0, null, [a] / [b])처럼 쓰세요.",
)
_NOT_A_NUMBER = ("number() cannot read “{}”.", "number()가 “{}”을(를) 읽을 수 없습니다.")


def compile_formula(box: Sandbox, table: Relation, formula: Interpolated) -> Value:
    """For a query over `table.numbered`."""
    value = _Compiler(box, table).value(parse(formula))
    return value.cast("VARCHAR") if value.type == UNTYPED else value


class _Compiler:
    def __init__(self, box: Sandbox, table: Relation) -> None:
        self.box, self.table = box, table
        self.special: dict[str, tuple[int, int, Callable[..., Value]]] = {  # with the fewest and most arguments
            **dict.fromkeys(("+", "-", "%"), (2, 2, self._add)),
            **dict.fromkeys(("=", "<>", "<", "<=", ">", ">="), (2, 2, self._compare)),
            **dict.fromkeys(("and", "or"), (2, 99, self._logic)),
            **dict.fromkeys(("&", "concat"), (1, 99, self._concat)),
            **dict.fromkeys(("coalesce", "min", "max"), (2, 99, self._choose)),
            "*": (2, 2, self._multiply),
            "/": (2, 2, self._divide),
            "not": (1, 1, lambda _, tree: Value(f"(NOT {self.truth(tree)})", "BOOLEAN")),
            "if": (2, 3, self._if),
            "sum": (1, 99, self._sum),
            "round": (1, 2, self._round),
            "number": (1, 1, self._parse_number),
            "row": (0, 0, lambda _: Value(f"({table.position} + 1)", "BIGINT")),
        }

    def value(self, tree: Tree) -> Value:
        if isinstance(tree, Column):
            return operand(self.box, self.table, self.table.find(tree.name, "formula"))
        value = _constant(tree.value) if isinstance(tree, Constant) else self._call(tree)
        if len(value.sql) > MOST_SQL:
            raise wrong(
                "The formula is too long. Split it over several nodes.", "수식이 너무 깁니다. 여러 노드로 나누세요."
            )
        return value

    def _call(self, call: Call) -> Value:
        if not (function := FUNCTIONS.get(call.name)) and call.name not in self.special:
            near = ", ".join(difflib.get_close_matches(call.name, [*FUNCTIONS, *self.special], 3, 0.4))
            raise wrong(
                f"There is no function {call.name}(). Near names: {near}.",
                f"{call.name}() 함수는 없습니다. 비슷한 이름: {near}.",
            )
        fewest, most = [len(function.takes)] * 2 if function else self.special[call.name][:2]
        if not fewest <= len(call.arguments) <= most:
            count = fewest if fewest == most else f"{fewest}–{most}"
            raise wrong(f"{call.name}() takes {count} values.", f"{call.name}()에는 값이 {count}개 필요합니다.")
        if not function:
            return self.special[call.name][2](call.name, *call.arguments)
        readers = {"n": self.number, "i": self.integer, "t": self.text, "d": self.date, "a": self.value}
        values = [readers[kind](tree) for kind, tree in zip(function.takes, call.arguments, strict=True)]
        gives = function.gives or values[0].type
        return Value(f"CAST({function.sql.format(*(value.sql for value in values))} AS {gives})", gives)

    def number(self, tree: Tree) -> Value:
        if isinstance(tree, Column):
            return number_column(self.box, self.table, self.table.find(tree.name, "formula"), "formula")
        return _expect(self.value(tree), NUMERIC, "BIGINT")

    def integer(self, tree: Tree) -> Value:
        return _expect(self.number(tree), ("integer",), "BIGINT").cast("BIGINT")

    def text(self, tree: Tree) -> Value:
        value = self.value(tree)
        return Value(as_text_sql(value.sql, value.type), "VARCHAR")

    def date(self, tree: Tree) -> Value:
        return _expect(_as_date(tree) or self.value(tree), TEMPORAL, "DATE")

    def truth(self, tree: Tree) -> str:
        return f"coalesce({_expect(self.value(tree), ('boolean',), 'BOOLEAN').sql}, false)"

    def _together(self, *trees: Tree) -> list[Value]:
        values = [self.value(tree) for tree in trees]
        if any(value.kind in TEMPORAL for value in values):
            values = [_as_date(tree) or value for tree, value in zip(trees, values, strict=True)]
        if unified := unify(*values):
            return unified
        kinds = list(dict.fromkeys(value.kind for value in values if value.type != UNTYPED))
        raise wrong(
            f"The formula mixes {' and '.join(kinds)}. Convert one with text() or number().",
            f"수식에 {', '.join(map(korean, kinds))} 형식이 섞여 있습니다. text()나 number()로 맞추세요.",
        )

    def _add(self, operator: str, left: Tree, right: Tree) -> Value:
        first = _as_date(left) or self.value(left)
        if first.kind in TEMPORAL and operator != "%":
            second = _as_date(right) or self.value(right)
            if operator == "-" and second.kind in TEMPORAL:
                return Value(f"date_diff('day', {second.sql}, {first.sql})", "BIGINT")
            days = f"to_days(CAST({self.integer(right).sql} AS INTEGER))"
            return Value(f"CAST({first.sql} {operator} {days} AS {first.type})", first.type)
        first = first if first.kind in NUMERIC else self.number(left)
        return arithmetic.add(first, operator, self._divisor(right) if operator == "%" else self.number(right))

    def _multiply(self, _: str, left: Tree, right: Tree) -> Value:
        if isinstance(left, Call) and left.name == "/":  # dividing last rounds once, so 1 / 3 * 3 is 1
            return self._divide("/", Call("*", (left.arguments[0], right)), left.arguments[1])
        return arithmetic.multiply(self.number(left), self.number(right))

    def _divide(self, _: str, left: Tree, right: Tree) -> Value:
        return arithmetic.divide(self.number(left), self._divisor(right))

    def _divisor(self, tree: Tree) -> Value:
        value, fail = self.number(tree), fail_sql(_BY_ZERO, f"{self.table.position} + 1")
        return Value(f"CASE WHEN {value.sql} = 0 THEN {fail} ELSE {value.sql} END", value.type)

    def _compare(self, operator: str, *sides: Tree) -> Value:
        left, right = self._together(*sides)
        if operator not in ("=", "<>"):
            return Value(f"({left.sql} {operator} {right.sql})", "BOOLEAN")
        a, b = (f"coalesce({side.sql}, '')" if side.kind == "text" else side.sql for side in (left, right))
        return Value(f"({a} IS {'NOT ' if operator == '=' else ''}DISTINCT FROM {b})", "BOOLEAN")

    def _logic(self, operator: str, *trees: Tree) -> Value:
        return Value(f"({f' {operator} '.join(map(self.truth, trees))})", "BOOLEAN")

    def _concat(self, _: str, *trees: Tree) -> Value:
        return Value(f"concat({', '.join(self.text(tree).sql for tree in trees)})", "VARCHAR")

    def _choose(self, name: str, *trees: Tree) -> Value:
        values, function = self._together(*trees), {"min": "least", "max": "greatest"}.get(name, name)
        return Value(f"{function}({', '.join(value.sql for value in values)})", values[0].type)

    def _if(self, _: str, condition: Tree, then: Tree, otherwise: Tree | None = None) -> Value:
        yes, no = self._together(then, otherwise or Constant(None))
        return Value(f"CASE WHEN {self.truth(condition)} THEN {yes.sql} ELSE {no.sql} END", yes.type)

    def _sum(self, _: str, *trees: Tree) -> Value:
        """Of several values in the row, counting an empty one as 0. Of one column, its total over all rows."""
        values = [self.number(tree) for tree in trees]
        if len(values) == 1:
            total = "DOUBLE" if values[0].kind == "float" else decimal_type(scale_of(values[0].type))
            return Value(f"(SELECT CAST(sum({values[0].sql}) AS {total}) FROM {self.table.numbered})", total)
        filled = (Value(f"coalesce({value.sql}, CAST(0 AS {value.type}))", value.type) for value in values)
        return reduce(lambda left, right: arithmetic.add(left, "+", right), filled)

    def _round(self, _: str, tree: Tree, digits: Tree | None = None) -> Value:
        value = self.number(tree)
        sign, digits = (-1, digits.arguments[1]) if _is_negated(digits) else (1, digits or Constant(0))  # type: ignore[union-attr]
        if not isinstance(digits, Constant) or digits.value not in range(19):
            raise wrong(
                "round() takes a fixed number of places, up to 18.", "round()의 자릿수는 18 이하의 정수여야 합니다."
            )
        places = sign * int(digits.value)
        if value.kind != "float":
            value = value.cast(decimal_type(scale_of(value.type)))
        result = decimal_type(max(places, 0))
        return Value(f"CAST(round({value.sql}, {places}) AS {result})", result)

    def _parse_number(self, _: str, tree: Tree) -> Value:
        text, result = self.text(tree).sql, decimal_type(arithmetic.QUOTIENT_PLACES)
        pattern = rf"\s*[-+]?(\d+|\d{{1,3}}(,\d{{3}})+)(\.\d{{1,{arithmetic.QUOTIENT_PLACES}}})?\s*"
        return Value(
            f"CASE WHEN regexp_full_match({text}, '{pattern}') THEN CAST(replace({text}, ',', '') AS {result}) "
            f"WHEN trim({text}) <> '' THEN {fail_sql(_NOT_A_NUMBER, text)} END",
            result,
        )


def _is_negated(tree: Tree | None) -> bool:
    return isinstance(tree, Call) and tree.name == "-" and tree.arguments[0] == Constant(0)


def _constant(value: Any) -> Value:
    if value is None:
        return Value("NULL", UNTYPED)
    if isinstance(value, bool):
        return Value(str(value), "BOOLEAN")
    return arithmetic.number(value) if isinstance(value, int | Decimal) else Value(literal(as_text(value)), "VARCHAR")


def _as_date(tree: Tree) -> Value | None:
    """Text such as "2026-01-31", written where a date is wanted."""
    if isinstance(tree, Constant) and isinstance(tree.value, str):
        form = dates.date_form([tree.value], None, asked=False)
        if form and not form.doubt:
            return Value(form.sql(literal(tree.value)), form.sql_type)
    return None


def _expect(value: Value, kinds: tuple[str, ...], if_untyped: str) -> Value:
    if value.type == UNTYPED:
        return value.cast(if_untyped)
    if value.kind in kinds:
        return value
    raise _wrong_kind(value.kind, kinds)


def _wrong_kind(found: str, wanted: tuple[str, ...]) -> UserError:
    english, ko = ("a number", "숫자") if wanted == NUMERIC else (wanted[0], korean(wanted[0]))
    return wrong(
        f"The formula has {found} where it needs {english}. To join text, use &.",
        f"수식에서 {ko} 값이 필요한 자리에 {korean(found)} 값이 있습니다. 텍스트를 이으려면 &를 쓰세요.",
    )
