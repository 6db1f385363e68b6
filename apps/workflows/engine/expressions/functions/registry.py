import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import UnionType
from typing import Annotated, Any, TypeVar, get_args, get_origin

from apps.common.errors import UserError
from apps.workflows.engine.expressions.values import KINDS, describe, problem, rows_of
from apps.workflows.sdk.handles import is_table

F = TypeVar("F", bound=Callable[..., Any])

Loaded = dict[str, list[Any]]  # all the rows of the tables fetched so far, by id
Whole = Annotated[Any, "any value; a table comes with all its rows"]


class Missing(UserError):
    """A field or an item that is not there."""


class NotRun(Missing):
    """An output of a node that was skipped, or that left by another port."""


@dataclass(frozen=True)
class Function:
    name: str
    run: Callable[..., Any]
    ko: str
    example: str
    result: Any
    lazy: bool  # it is given functions that evaluate its arguments

    @property
    def group(self) -> str:
        return self.run.__module__.rpartition(".")[2]

    @property
    def description(self) -> tuple[str, str]:
        return inspect.getdoc(self.run) or "", self.ko

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.run)

    @property
    def usage(self) -> str:
        bare = (parameter.replace(annotation=parameter.empty) for parameter in self.signature.parameters.values())
        return f"{self.name}({', '.join(map(str, bare))})"

    def caller(self, count: int, keywords: list[str]) -> Callable[..., Any]:
        """For a call with `count` arguments, of which the last have these names. It takes the loaded rows first."""
        positional = count - len(keywords)
        in_order = list(self.signature.parameters.values())
        parameters = [in_order[min(index, len(in_order) - 1)] for index in range(positional)]  # the last may be *items
        checks = [
            self._check(parameter) for parameter in (*parameters, *map(self.signature.parameters.__getitem__, keywords))
        ]

        def call(loaded: Loaded, *arguments: Any) -> Any:
            checked = [check(value, loaded) for check, value in zip(checks, arguments, strict=True)]
            if not keywords:
                return self.run(*checked)
            return self.run(*checked[:positional], **dict(zip(keywords, checked[positional:], strict=True)))

        return call

    def _check(self, parameter: inspect.Parameter) -> Callable[[Any, Loaded], Any]:
        hint = parameter.annotation
        if hint is Any:
            return lambda value, _: value
        if hint is Whole:
            return lambda value, loaded: {**value, "rows": rows_of(value, loaded)} if is_table(value) else value
        kinds = [get_origin(kind) or kind for kind in (get_args(hint) if isinstance(hint, UnionType) else (hint,))]

        def check(value: Any, loaded: Loaded) -> Any:
            if list in kinds and is_table(value):
                return rows_of(value, loaded)
            if type(value) in kinds:
                return value
            wanted = ("a whole number", "정수") if kinds == [int] else KINDS[kinds[0]]
            kind, kind_ko = describe(value)
            raise problem(
                f"{self.name}() needs {wanted[0]} as “{parameter.name}”, not {kind}.",
                f"{self.name}()의 “{parameter.name}”에는 {kind_ko}이(가) 아니라 {wanted[1]}이(가) 필요합니다.",
            )

        return check


FUNCTIONS: dict[str, Function] = {}


def function(ko: str, example: str, result: Any, *, lazy: bool = False) -> Callable[[F], F]:
    """List a function under its own name, less a trailing underscore. Its annotations are checked at each call."""

    def register(run: F) -> F:
        name = run.__name__.rstrip("_")
        FUNCTIONS[name] = Function(name, run, ko, example, result, lazy)
        return run

    return register
