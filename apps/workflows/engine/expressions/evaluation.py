"""The interpreter. It only ever holds plain data, so there is no host object to reach."""

import ast
import operator
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from apps.common.errors import UserError
from apps.common.validation import suggest
from apps.workflows.engine.expressions import values
from apps.workflows.engine.expressions.functions import FUNCTIONS
from apps.workflows.engine.expressions.functions.registry import Missing, NotRun
from apps.workflows.engine.expressions.syntax import CONSTANTS, Expression
from apps.workflows.engine.expressions.values import EXACT, ROUNDED, calculate, describe, problem, rows_of
from apps.workflows.sdk.handles import is_table

MAX_SECONDS = 1.0  # of CPU time, for all the expressions of one step

_BINARY: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: values.add,
    ast.Sub: partial(calculate, EXACT.subtract),
    ast.Mult: partial(calculate, EXACT.multiply),
    ast.Div: partial(calculate, ROUNDED.divide),
    ast.FloorDiv: partial(calculate, values.floor_divide),
    ast.Mod: partial(calculate, values.modulo),
    ast.Pow: partial(calculate, values.power),
    ast.Eq: values.equal,
    ast.NotEq: lambda left, right: not values.equal(left, right),
    ast.Is: values.equal,
    ast.IsNot: lambda left, right: not values.equal(left, right),
    ast.Lt: partial(values.ordered, operator.lt),
    ast.LtE: partial(values.ordered, operator.le),
    ast.Gt: partial(values.ordered, operator.gt),
    ast.GtE: partial(values.ordered, operator.ge),
    ast.In: lambda left, right: values.contains(right, left),
    ast.NotIn: lambda left, right: not values.contains(right, left),
}


class Evaluator:
    """Evaluates the expressions of one step, within one allowance of time and size."""

    def __init__(self, outputs_of: Callable[[str], Mapping[str, Any] | None]) -> None:
        self.outputs_of = outputs_of
        self.loaded: dict[str, list[Any]] = {}
        self._local: dict[str, Any] = CONSTANTS
        self.restart()

    def restart(self) -> None:
        self._room = values.MAX_SIZE
        self._deadline: float | None = None

    def evaluate(self, expression: Expression) -> Any:
        try:
            return self._value(expression.tree)
        except UserError as error:
            shown = f"{{{{ {expression.source[:200]} }}}}"
            raise problem(f"{shown}: {error.message}", f"{shown}: {error.ko}") from None

    def built(self, value: Any) -> Any:
        self._room -= values.size(value, self._room)
        if self._room < 0:
            raise values.too_big()
        return value

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Attribute(holder, name):
                return self._item(holder, name)
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._named(name)
            case ast.Subscript(holder, ast.Slice(lower, upper, step)):
                return self._slice(self._value(holder), [part and self._value(part) for part in (lower, upper, step)])
            case ast.Subscript(holder, key):
                return self._item(holder, self._value(key))
            case ast.BinOp(left, operation, right):
                return self._apply(_BINARY[type(operation)], self._value(left), self._value(right))
            case ast.Compare():
                return self._compare(node)
            case ast.BoolOp(operation, operands):
                for operand in operands:
                    if self._true(result := self._value(operand)) == isinstance(operation, ast.Or):
                        break
                return result
            case ast.UnaryOp(ast.Not(), operand):
                return not self._true(self._value(operand))
            case ast.UnaryOp(sign, operand):
                return calculate(EXACT.subtract if isinstance(sign, ast.USub) else EXACT.add, 0, self._value(operand))
            case ast.IfExp(test, body, otherwise):
                return self._value(body if self._true(self._value(test)) else otherwise)
            case ast.Call(ast.Name(name)):
                return self._call(name, node)
            case ast.List(items) | ast.Tuple(items):
                return self.built([self._value(item) for item in items])
            case ast.Dict(keys, items):
                names = [values.to_text(self._value(key)) for key in keys if key]
                return self.built(dict(zip(names, map(self._value, items), strict=True)))
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                outer, self._local = self._local, dict(self._local)
                try:
                    return [self.built(self._value(item)) for _ in self._iterate(loops)]
                finally:
                    self._local = outer
        raise AssertionError(f"{type(node).__name__} passed the syntax check")

    @staticmethod
    def _true(value: Any) -> bool:
        return bool(value["row_count"] if is_table(value) else value)

    def _named(self, name: str) -> Any:
        if name in self._local:
            return self._local[name]
        if (outputs := self.outputs_of(name)) is None:
            raise NotRun(
                f"“{name}” did not run. Use first(a, b) to take whichever branch did.",
                ko=f"“{name}” 노드는 실행되지 않았습니다. 실행된 쪽을 쓰려면 first(a, b)를 사용하세요.",
            )
        return outputs

    def _item(self, holder: ast.expr, key: Any) -> Any:
        whole = self._value(holder)
        if type(key) is str and type(whole) is dict:
            if key == "rows" and is_table(whole):
                return rows_of(whole, self.loaded)
            if key in whole:
                return whole[key]
            is_node = isinstance(holder, ast.Name) and holder.id not in self._local
            hint, hint_ko = suggest(key, list(whole)[:200])
            raise (NotRun if is_node else Missing)(
                f"{ast.unparse(holder)} has no “{key}”.{hint}",
                ko=f"{ast.unparse(holder)}에 “{key}”이(가) 없습니다.{hint_ko}",
            )
        if type(key) is int and type(items := self._sequence(whole)) in (list, str):
            if -len(items) <= key < len(items):
                return items[key]
            raise Missing(
                f"{ast.unparse(holder)} has {len(items)} items, so there is no [{key}].",
                ko=f"{ast.unparse(holder)}의 항목은 {len(items)}개이므로 [{key}]은(는) 없습니다.",
            )
        kind, kind_ko = describe(whole)
        raise Missing(
            f"{ast.unparse(holder)} is {kind}, which has no “{key}”.",
            ko=f"{ast.unparse(holder)}은(는) {kind_ko}이므로 “{key}”이(가) 없습니다.",
        )

    def _sequence(self, value: Any) -> Any:
        return rows_of(value, self.loaded) if is_table(value) else value

    def _slice(self, whole: Any, bounds: list[Any]) -> Any:
        try:
            return self._apply(operator.getitem, self._sequence(whole), slice(*bounds))
        except (TypeError, ValueError, KeyError):
            raise problem("Slice a text or a list by whole numbers.", "텍스트나 목록을 정수로 잘라야 합니다.") from None

    def _compare(self, node: ast.Compare) -> bool:
        left = self._value(node.left)
        for operation, operand in zip(node.ops, node.comparators, strict=True):
            if not _BINARY[type(operation)](left, right := self._value(operand)):
                return False
            left = right
        return True

    def _call(self, name: str, call: ast.Call) -> Any:
        function = FUNCTIONS[name]
        if function.lazy:
            return function.run(*(partial(self._value, argument) for argument in call.args))
        arguments = [self._value(argument) for argument in call.args]
        named = {word.arg or "": self._value(word.value) for word in call.keywords}
        return self._apply(function.call, arguments, named, self.loaded)

    def _apply(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self._watch_time()
        return self.built(function(*arguments))

    def _iterate(self, loops: list[ast.comprehension]) -> Iterator[None]:
        loop, *inner = loops
        items = self._sequence(self._value(loop.iter))
        if type(items) is not list:
            kind, kind_ko = describe(items)
            raise problem(f"Only a list can be looped over, not {kind}.", f"{kind_ko}은(는) 반복할 수 없습니다.")
        assert isinstance(loop.target, ast.Name)
        for self._local[loop.target.id] in items:
            self._watch_time()
            if all(self._true(self._value(test)) for test in loop.ifs):
                yield from self._iterate(inner) if inner else (None,)

    def _watch_time(self) -> None:
        now = time.thread_time()
        if self._deadline is None:
            self._deadline = now + MAX_SECONDS
        elif now > self._deadline:
            raise problem(
                "It takes too long. Use a table or Python node for this much data.",
                "시간이 너무 오래 걸립니다. 이만한 데이터에는 표 노드나 Python 노드를 쓰세요.",
            )
