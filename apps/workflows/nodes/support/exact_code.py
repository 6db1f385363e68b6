"""Rewriting an author's Python so that its fractions are exact decimals, as they are everywhere else in a workflow.

Without this, `price * 1.1` would be a TypeError and `0.1 + 0.2` would not be 0.3. The code is only parsed here.
"""

import ast
import functools
import math
import warnings
from dataclasses import dataclass
from decimal import Decimal

from apps.workflows.sdk import UserError

MAX_CHARACTERS = 100_000
PRECISION = 38  # digits, as in a table's decimal columns

# Functions that compute with floats, by their own name, whatever module or object they are reached through.
TAKE_FLOATS = frozenset(
    """fromtimestamp sleep uniform gauss normalvariate triangular choices fmean stdev pstdev variance
    pvariance quantiles geometric_mean harmonic_mean correlation covariance""".split()  # noqa: SIM905
)
GIVE_FLOATS = TAKE_FLOATS | {*dir(math), "random", "total_seconds", "timestamp", "time", "median"}

SECOND = 10**6
MICROSECONDS = {"weeks": 604800 * SECOND, "days": 86400 * SECOND, "hours": 3600 * SECOND, "minutes": 60 * SECOND}
MICROSECONDS |= {"seconds": SECOND, "milliseconds": 1000, "microseconds": 1}

# Each is put before the code that needs it.
HELPERS = {
    "_exact": "def _exact(x):\n    return _Decimal(repr(x)) if isinstance(x, float) else x",
    "_divide": (
        "def _divide(a, b):\n"
        "    if isinstance(a, (int, _Decimal)):\n        return _Decimal(a) / b + 0\n"  # + 0 writes 1E+3 as 1000
        "    return _Decimal(repr(a / b)) if isinstance(a / b, float) else a / b"
    ),
    "_float": "def _float(x):\n    return _Decimal(repr(x) if isinstance(x, float) else x)",
    "_whole_sum": "def _whole_sum(*xs):\n    return round(sum(xs, _Decimal(0)))",
    "_mean": "def _mean(xs):\n    xs = list(xs)\n    return sum(xs, _Decimal(0)) / len(xs)",
    "_inexact": (
        "def _inexact(x):\n"
        "    if isinstance(x, list):\n        return [_inexact(item) for item in x]\n"
        "    return float(x) if isinstance(x, _Decimal) else x"
    ),
    "_to_json": (
        "def _to_json(x):\n"
        "    if not isinstance(x, _Decimal):\n        raise TypeError(f'{x!r} cannot be written as JSON')\n"
        "    number = int(x) if x == int(x) else float(x)\n"
        "    return number if _Decimal(repr(number)) == x else str(x)"
    ),
}
PRELUDE = f"import decimal as _decimal\n_Decimal = _decimal.Decimal\n_decimal.getcontext().prec = {PRECISION}"


@dataclass(frozen=True)
class Program:
    source: str
    constants: dict[str, Decimal]
    original: list[str]
    lines: dict[int, int]  # of `source`, to the author's


@functools.lru_cache(maxsize=256)
def translate(code: str) -> Program:
    if len(code) > MAX_CHARACTERS:
        raise UserError(
            f"The code is longer than the limit of {MAX_CHARACTERS:,} characters.",
            ko=f"코드가 한도인 {MAX_CHARACTERS:,}자보다 깁니다.",
            field="code",
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            rewriter = _Rewriter(code)
            tree = rewriter.visit(ast.parse(code))
            prelude = "\n".join([PRELUDE, *(HELPERS[name] for name in sorted(rewriter.helpers))])
            body = ast.unparse(tree)
            written = ast.parse(body)
    except SyntaxError as error:
        raise UserError(
            f"Line {error.lineno}: {error.msg}.",
            ko=f"{error.lineno}번째 줄: {error.msg}.",
            code="python.syntax",
            field="code",
        ) from None
    except (RecursionError, MemoryError, ValueError):
        raise UserError(
            "The code is nested too deeply. Split it into several lines.",
            ko="코드가 너무 깊게 중첩되어 있습니다. 여러 줄로 나누세요.",
            field="code",
        ) from None
    offset = prelude.count("\n") + 1
    lines = {new.lineno + offset: old.lineno for old, new in zip(_statements(tree), _statements(written), strict=True)}
    return Program(f"{prelude}\n{body}", rewriter.constants, code.split("\n"), lines)


def _statements(tree: ast.AST) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


class _Rewriter(ast.NodeTransformer):
    def __init__(self, code: str) -> None:
        self.lines = code.encode().splitlines()
        self.constants: dict[str, Decimal] = {}
        self.helpers: set[str] = set()

    def helper(self, name: str) -> ast.Name:
        self.helpers.add(name)
        return ast.Name(name)

    def call(self, name: str, *arguments: ast.expr) -> ast.Call:
        return ast.Call(self.helper(name), list(arguments), [])

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, float):
            return node
        # The text has digits that the float has lost. Inside an f-string, Python 3.11 may misplace it.
        written = self.lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode(errors="replace")
        try:
            digits = written if float(written) == node.value else repr(node.value)
        except ValueError:
            digits = repr(node.value)
        name = f"_number{len(self.constants)}"
        self.constants[name] = Decimal(f"{Decimal(digits):f}" if 1 <= node.value < 1e38 else digits)
        return ast.Name(name)

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node  # a name in a pattern would capture, not compare

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            return self.call("_divide", node.left, node.right)
        return self.call("_exact", node) if isinstance(node.op, ast.Pow) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            node.value = self.call("_float", node.value)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        is_constant = isinstance(node.value, ast.Name) and node.value.id == "math" and node.attr in ("pi", "e", "tau")
        return self.call("_exact", node) if is_constant and isinstance(node.ctx, ast.Load) else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        given = {keyword.arg for keyword in node.keywords}
        if name in ("float", "mean") and ast.unparse(node.func) in self.library_names and node.args:
            node.func = self.helper(f"_{name}")
        elif name == "isinstance" and len(node.args) == 2:
            if any(getattr(part, "id", None) == "float" for part in ast.walk(node.args[1])):
                node.args[1] = ast.Tuple([node.args[1], ast.Name("_Decimal")])
        elif ast.unparse(node.func) == "json.loads" and "parse_float" not in given:
            node.keywords.append(ast.keyword("parse_float", ast.Name("_Decimal")))
        elif ast.unparse(node.func) == "json.dumps" and "default" not in given:
            node.keywords.append(ast.keyword("default", self.helper("_to_json")))
        elif name == "timedelta" and given and given <= MICROSECONDS.keys():  # Monty's takes only whole numbers
            parts = [
                ast.BinOp(part.value, ast.Mult(), ast.Constant(MICROSECONDS[str(part.arg)])) for part in node.keywords
            ]
            node.keywords = [ast.keyword("microseconds", self.call("_whole_sum", *parts))]
        elif name in TAKE_FLOATS and name not in self.own_names:
            node.args = [part if isinstance(part, ast.Starred) else self.call("_inexact", part) for part in node.args]
            for keyword in node.keywords:
                keyword.value = self.call("_inexact", keyword.value)
        return self.call("_exact", node) if name in GIVE_FLOATS else node

    def visit_Module(self, node: ast.Module) -> ast.AST:
        self.own_names = {part.name for part in ast.walk(node) if isinstance(part, ast.FunctionDef)}
        self.library_names = {"float", "mean", "statistics.mean"} - self.own_names
        return self.generic_visit(node)
