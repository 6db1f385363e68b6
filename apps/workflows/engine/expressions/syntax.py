"""Finding expressions in text, and parsing them."""

import ast
import keyword
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

from apps.common.errors import UserError
from apps.common.validation import suggest
from apps.workflows.engine.expressions.closures import CONSTANTS, Closure, closure_of
from apps.workflows.engine.expressions.evaluation import Evaluator
from apps.workflows.engine.expressions.functions import FUNCTIONS
from apps.workflows.engine.expressions.values import problem, tidy

MAX_LENGTH = 10_000
MAX_DEPTH = 100
MAX_REMEMBERED_LENGTH = 200

_STRING = r""" "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' """
_BRACE = re.compile(rf"{_STRING} | [{{}}]", re.VERBOSE | re.DOTALL)
_KEYWORD_FIELD = re.compile(rf"{_STRING} | (?<=[\w\])])\.({'|'.join(keyword.kwlist)})\b", re.VERBOSE | re.DOTALL)
_ALLOWED = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Call, ast.keyword, ast.IfExp),
    *(ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.GeneratorExp, ast.comprehension, ast.expr_context),
    *(ast.BoolOp, ast.boolop, ast.Compare, ast.cmpop, ast.UnaryOp, ast.Not, ast.USub, ast.UAdd, ast.BinOp),
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
)


@dataclass(frozen=True)
class Expression:
    source: str
    tree: ast.expr
    references: tuple[tuple[str, str | None], ...]  # each node it names, with the output it takes if that is written

    def evaluate(self, evaluator: Evaluator) -> Any:
        try:
            return self._closure(evaluator)
        except UserError as error:
            shown = f"{{{{ {self.source[:200]} }}}}"
            raise problem(f"{shown}: {error.message}", f"{shown}: {error.ko}") from None

    @cached_property
    def _closure(self) -> Closure:
        return closure_of(self.tree)

    @cached_property
    def asks_time(self) -> bool:
        return any(
            isinstance(n, ast.Call) and getattr(n.func, "id", "") in ("now", "today") for n in ast.walk(self.tree)
        )


def split(text: str) -> tuple[list[str], list[Expression]]:
    """The literal pieces of a text, and the expressions between them."""
    pieces, expressions, position = [], [], 0
    while (opening := text.find("{{", position)) >= 0:
        closing = _closing(text, opening + 2)
        pieces.append(text[position:opening])
        source = text[opening + 2 : closing].strip()
        expressions.append((_remembered if len(source) <= MAX_REMEMBERED_LENGTH else parse)(source))
        position = closing + 2
    return [*pieces, text[position:]], expressions


def _closing(text: str, start: int) -> int:
    depth = 0
    for found in _BRACE.finditer(text, start, start + MAX_LENGTH):
        if depth == 0 and text.startswith("}}", found.start()):
            return found.start()
        depth += {"{": 1, "}": -1}.get(found[0], 0)
    raise problem(
        f"An expression is not closed with }}}} within {MAX_LENGTH:,} characters. "
        f'To write {{{{ itself, use {{{{ "{{{{" }}}}.',
        f'표현식이 {MAX_LENGTH:,}자 안에서 }}}}로 닫히지 않았습니다. {{{{ 자체를 쓰려면 {{{{ "{{{{" }}}}로 쓰세요.',
    )


def parse(source: str) -> Expression:
    # Data has fields such as `from` and `class`. The brackets let an expression span lines.
    python = "(" + _KEYWORD_FIELD.sub(lambda found: f'["{found[1]}"]' if found[1] else found[0], source) + "\n)"
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(python if source else "", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        shown = source[:100]
        raise problem(f"“{shown}” is not a valid expression.", f"“{shown}”은(는) 올바른 식이 아닙니다.") from None
    return Expression(source, tree, tuple(dict.fromkeys(_check(tree, python, frozenset(CONSTANTS), 0))))


_remembered = lru_cache(maxsize=4096)(parse)  # each edit compiles the whole draft again


def _check(node: ast.AST, python: str, local: frozenset[str], depth: int) -> Iterator[tuple[str, str | None]]:
    """Refuse what the language lacks, make number literals exact, and yield the references."""
    if depth > MAX_DEPTH:
        raise problem("The expression is nested too deeply.", "식이 너무 깊게 중첩되었습니다.")
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Attribute(ast.Name(name), field) | ast.Subscript(ast.Name(name), ast.Constant(str(field))):
            children = []
            if name not in local:
                yield name, field
        case ast.Name(name) if name not in local:
            yield name, None
        case ast.Constant(float()):
            node.value = tidy(Decimal(ast.get_source_segment(python, node) or ""))  # type: ignore[assignment]
        case ast.Call():
            _check_call(node)
            children = [*node.args, *node.keywords]
        case ast.ListComp() | ast.GeneratorExp():
            children = [node.elt]
            for loop in node.generators:
                if not isinstance(loop.target, ast.Name) or loop.is_async:
                    raise _unsupported(loop.target)
                yield from _check(loop.iter, python, local, depth + 1)
                local |= {loop.target.id}
                children += loop.ifs
        case ast.Constant(value) if not (value is None or isinstance(value, str | int)):
            raise _unsupported(node)
        case ast.Dict(keys) if None in keys:
            raise _unsupported(node)
        case _ if not isinstance(node, _ALLOWED):
            raise _unsupported(node)
    for child in children:
        yield from _check(child, python, local, depth + 1)


def _check_call(call: ast.Call) -> None:
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
    hint, hint_ko = suggest(name, FUNCTIONS)
    if not isinstance(call.func, ast.Name):
        raise problem(
            f"Values have no methods: write a function around the value, as in upper(x).{hint}",
            f"값에는 메서드가 없습니다. upper(x)처럼 함수를 쓰세요.{hint_ko}",
        )
    if name not in FUNCTIONS:
        raise problem(f"There is no function {name}().{hint}", f"{name}() 함수는 없습니다.{hint_ko}")
    function = FUNCTIONS[name]
    try:
        function.signature.bind(*call.args, **{word.arg or "**": word for word in call.keywords})
    except TypeError:
        raise problem(f"Call it as {function.usage}.", f"{function.usage} 형식으로 호출하세요.") from None


def _unsupported(node: ast.AST) -> Exception:
    shown = ast.unparse(node)[:60] or type(node).__name__
    return problem(f"Expressions cannot use {shown}.", f"식에는 {shown}을(를) 쓸 수 없습니다.")
