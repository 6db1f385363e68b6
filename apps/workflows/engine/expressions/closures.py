"""A checked syntax tree as nested functions, so that a loop over 100,000 rows does not walk the tree for each."""

import ast
import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from apps.common.validation import suggest
from apps.workflows.engine.expressions import values
from apps.workflows.engine.expressions.evaluation import Evaluator
from apps.workflows.engine.expressions.functions import FUNCTIONS
from apps.workflows.engine.expressions.functions.registry import Missing, NotRun
from apps.workflows.engine.expressions.values import EXACT, ROUNDED, calculate, describe, is_true, problem
from apps.workflows.sdk.handles import is_table

Closure = Callable[[Evaluator], Any]
Names = frozenset[str]  # the variables of the comprehensions around a part

CONSTANTS = {"true": True, "false": False, "null": None}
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


def closure_of(node: ast.expr, names: Names = frozenset()) -> Closure:
    def of(*parts: ast.expr | None) -> list[Closure]:
        return [closure_of(part or ast.Constant(None), names) for part in parts]

    match node:
        case ast.Constant(value):
            return lambda _: value
        case ast.Name(name) if name in names:
            return lambda evaluator: evaluator.variables[name]
        case ast.Name(name):
            return (lambda _: CONSTANTS[name]) if name in CONSTANTS else lambda evaluator: evaluator.node(name)
        case ast.Attribute(holder, name):
            return _item(holder, lambda _: name, names)
        case ast.Subscript(holder, ast.Slice(lower, upper, step)):
            return _applied(_slice, [lambda evaluator: evaluator, *of(holder, lower, upper, step)])
        case ast.Subscript(holder, key):
            return _item(holder, closure_of(key, names), names)
        case ast.BinOp(left, operation, right):
            return _applied(_BINARY[type(operation)], of(left, right))
        case ast.Compare(left, operations, others):
            return _comparison([_BINARY[type(operation)] for operation in operations], of(left, *others))
        case ast.BoolOp(operation, operands):
            return _short_circuit(isinstance(operation, ast.Or), of(*operands))
        case ast.UnaryOp(ast.Not(), operand):
            [test] = of(operand)
            return lambda evaluator: not is_true(test(evaluator))
        case ast.UnaryOp(sign, operand):
            return _applied(
                partial(calculate, EXACT.subtract if isinstance(sign, ast.USub) else EXACT.add, 0), of(operand)
            )
        case ast.IfExp():
            test, body, otherwise = of(node.test, node.body, node.orelse)
            return lambda evaluator: (body if is_true(test(evaluator)) else otherwise)(evaluator)
        case ast.Call(ast.Name(name), arguments, keywords):
            return _call(
                name, of(*arguments, *(word.value for word in keywords)), [word.arg or "" for word in keywords]
            )
        case ast.List(items) | ast.Tuple(items):
            return _applied(lambda *found: list(found), of(*items))
        case ast.Dict(keys, items):
            return _applied(_object, of(*keys, *items))
        case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
            return _comprehension(item, loops, names)
    raise AssertionError(f"{type(node).__name__} passed the syntax check")


def _applied(function: Callable[..., Any], arguments: list[Closure]) -> Closure:
    def apply(evaluator: Evaluator) -> Any:
        found = [argument(evaluator) for argument in arguments]
        evaluator.watch_time()
        return evaluator.built(function(*found))

    return apply


def _object(*keys_then_items: Any) -> dict[str, Any]:
    count = len(keys_then_items) // 2
    return dict(zip(map(values.to_text, keys_then_items[:count]), keys_then_items[count:], strict=True))


def _slice(evaluator: Evaluator, whole: Any, *bounds: Any) -> Any:
    try:
        return evaluator.sequence(whole)[slice(*bounds)]
    except (TypeError, ValueError, KeyError):
        raise problem("Slice a text or a list by whole numbers.", "텍스트나 목록을 정수로 잘라야 합니다.") from None


def _item(holder: ast.expr, key_of: Closure, names: Names) -> Closure:
    whole_of = closure_of(holder, names)
    is_node = isinstance(holder, ast.Name) and holder.id not in names

    def item(evaluator: Evaluator) -> Any:
        key, whole = key_of(evaluator), whole_of(evaluator)
        if type(key) is str and type(whole) is dict:
            if key == "rows" and is_table(whole):
                return evaluator.sequence(whole)
            if key in whole:
                return whole[key]
        elif type(key) is int:
            whole = evaluator.sequence(whole)
            if type(whole) in (list, str) and -len(whole) <= key < len(whole):
                return whole[key]
        raise _missing(ast.unparse(holder), whole, key, is_node)

    return item


def _missing(holder: str, whole: Any, key: Any, is_node: bool) -> Missing:
    if type(key) is str and type(whole) is dict:
        hint, hint_ko = suggest(key, list(whole)[:200])
        return (NotRun if is_node else Missing)(
            f"{holder} has no “{key}”.{hint}", ko=f"{holder}에 “{key}”이(가) 없습니다.{hint_ko}"
        )
    if type(key) is int and type(whole) in (list, str):
        return Missing(
            f"{holder} has {len(whole)} items, so there is no [{key}].",
            ko=f"{holder}의 항목은 {len(whole)}개이므로 [{key}]은(는) 없습니다.",
        )
    kind, kind_ko = describe(whole)
    return Missing(
        f"{holder} is {kind}, which has no “{key}”.", ko=f"{holder}은(는) {kind_ko}이므로 “{key}”이(가) 없습니다."
    )


def _comparison(operations: list[Callable[[Any, Any], Any]], operands: list[Closure]) -> Closure:
    first, links = operands[0], list(zip(operations, operands[1:], strict=True))

    def compare(evaluator: Evaluator) -> bool:
        left = first(evaluator)
        for holds, operand in links:
            if not holds(left, right := operand(evaluator)):
                return False
            left = right
        return True

    return compare


def _short_circuit(stops_at: bool, operands: list[Closure]) -> Closure:
    def decide(evaluator: Evaluator) -> Any:
        for operand in operands:
            if is_true(result := operand(evaluator)) == stops_at:
                break
        return result

    return decide


def _call(name: str, arguments: list[Closure], keywords: list[str]) -> Closure:
    function = FUNCTIONS[name]
    if function.lazy:
        return lambda evaluator: function.run(*(partial(argument, evaluator) for argument in arguments))
    return _applied(function.caller(len(arguments), keywords), [lambda evaluator: evaluator.loaded, *arguments])


def _comprehension(item: ast.expr, loops: list[ast.comprehension], names: Names) -> Closure:
    levels = []
    for loop in loops:
        assert isinstance(loop.target, ast.Name)
        items_of, names = closure_of(loop.iter, names), names | {loop.target.id}
        levels.append(
            (
                loop.target.id,
                items_of,
                _short_circuit(False, [closure_of(test, names) for test in loop.ifs]) if loop.ifs else None,
            )
        )
    value_of = closure_of(item, names)

    def rounds(evaluator: Evaluator, depth: int) -> Iterator[Any]:
        variable, items_of, test = levels[depth]
        items, is_innermost = evaluator.sequence(items_of(evaluator)), depth == len(levels) - 1
        if type(items) is not list:
            kind, kind_ko = describe(items)
            raise problem(f"Only a list can be looped over, not {kind}.", f"{kind_ko}은(는) 반복할 수 없습니다.")
        for evaluator.variables[variable] in items:
            evaluator.watch_time()
            if test is None or is_true(test(evaluator)):
                if is_innermost:
                    yield evaluator.built(value_of(evaluator))
                else:
                    yield from rounds(evaluator, depth + 1)

    def collect(evaluator: Evaluator) -> list[Any]:
        outer, evaluator.variables = evaluator.variables, dict(evaluator.variables)
        try:
            return list(rounds(evaluator, 0))
        finally:
            evaluator.variables = outer

    return collect
