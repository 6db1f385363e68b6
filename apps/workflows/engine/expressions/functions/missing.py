from collections.abc import Callable
from contextlib import suppress
from typing import Any

from apps.workflows.engine.expressions.functions.registry import Missing, NotRun, function

Argument = Callable[[], Any]


@function("실행된 첫 번째 노드의 값입니다. 갈라진 흐름이 다시 만날 때 씁니다.", 'first("a", "b")', "a", lazy=True)
def first(value: Argument, /, *others: Argument) -> Any:
    """The first value whose node ran, for where branches rejoin."""
    *earlier, last = value, *others
    for candidate in earlier:
        with suppress(NotRun):
            return candidate()
    return last()


@function("값이 없거나 비어(null) 있으면 대신 쓸 값입니다.", 'default({"a": 1}.b, 0)', 0, lazy=True)
def default(value: Argument, fallback: Argument, /) -> Any:
    """The fallback, if the value is missing or null."""
    with suppress(Missing):
        if (found := value()) is not None:
            return found
    return fallback()


@function("값이 있고 null이 아니면 참입니다.", 'exists({"a": 1}.b)', False, lazy=True)
def exists(value: Argument, /) -> bool:
    """Whether the value is there and is not null."""
    return default(value, lambda: None) is not None


@function("값이 없거나, 빈 텍스트·목록·표이면 참입니다.", 'is_empty("  ")', True, lazy=True)
def is_empty(value: Argument, /) -> bool:
    """Whether the value is missing, null, blank text, or a list or table with nothing in it."""
    match default(value, lambda: None):
        case str(text):
            return not text.strip()
        case {"kind": "table", "row_count": count}:
            return bool(count == 0)
        case found:
            return found in (None, [], {})
