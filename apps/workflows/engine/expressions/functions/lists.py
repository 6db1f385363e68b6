"""Wherever a list is wanted, a table gives its rows."""

import operator
from typing import Any

from apps.common import exact_json
from apps.common.validation import suggest
from apps.workflows.engine.expressions import values
from apps.workflows.engine.expressions.functions.registry import Missing, function
from apps.workflows.sdk.handles import is_table

MAX_RANGE = 1_000_000


@function("텍스트의 글자 수, 목록의 항목 수, 표의 행 수입니다.", "len([4, 5, 6])", 3)
def len_(value: Any) -> int:
    """How many characters, items or rows it has."""
    if not isinstance(value, str | list | dict):
        kind, kind_ko = values.describe(value)
        raise values.problem(f"There is no length of {kind}.", f"{kind_ko}에는 길이가 없습니다.")
    return value["row_count"] if isinstance(value, dict) and is_table(value) else len(value)


@function("텍스트나 목록에 그 값이 들어 있으면 참입니다.", 'contains("강남구", "강남")', True)
def contains(whole: Any, part: Any) -> bool:
    """Whether a text or a list holds it."""
    return values.contains(whole, part)


@function("각 행에서 한 열의 값을 모은 목록입니다.", 'column([{"a": 1}, {"a": 2}], "a")', [1, 2])
def column(rows: list[Any], name: str) -> list[Any]:
    """One field of each row."""
    for index, row in enumerate(rows):
        if not isinstance(row, dict) or name not in row:
            hint, hint_ko = suggest(name, row if isinstance(row, dict) else ())
            raise Missing(
                f"Item {index} has no “{name}”.{hint}", ko=f"{index}번 항목에 “{name}”이(가) 없습니다.{hint_ko}"
            )
    return [row[name] for row in rows]


def _comparable(items: list[Any]) -> list[Any]:
    present = [item for item in items if item is not None]
    for item in present[1:]:
        values.ordered(operator.lt, present[0], item)
    return present


def _candidates(items: tuple[Any, ...]) -> list[Any]:
    return _comparable(items[0] if len(items) == 1 and isinstance(items[0], list) else list(items))


@function("가장 작은 값입니다.", "min([3, 1, 2])", 1)
def min_(*items: Any) -> Any:
    """The smallest of a list, or of several values."""
    return min(_candidates(items), default=None)


@function("가장 큰 값입니다.", "max(3, 7)", 7)
def max_(*items: Any) -> Any:
    """The largest of a list, or of several values."""
    return max(_candidates(items), default=None)


@function("정렬한 목록입니다. null은 맨 뒤에 둡니다.", "sorted([3, 1, 2], descending=true)", [3, 2, 1])
def sorted_(items: list[Any], by: str = "", descending: bool = False) -> list[Any]:
    """In order, or in the order of the field `by`. Nulls come last."""
    keys = column(items, by) if by else items
    _comparable(keys)
    order = sorted((i for i, key in enumerate(keys) if key is not None), key=keys.__getitem__, reverse=descending)
    return [items[i] for i in order] + [item for item, key in zip(items, keys, strict=True) if key is None]


@function("중복을 없앤 목록입니다.", "unique([1, 2, 1])", [1, 2])
def unique(items: list[Any]) -> list[Any]:
    """Each item once, in its first place."""
    seen: dict[Any, Any] = {}
    for item in items:
        seen.setdefault(item if values.is_number(item) else exact_json.dump_bytes(item), item)
    return list(seen.values())


@function("목록 안의 목록을 한 단계 폅니다.", "flatten([[1, 2], [3]])", [1, 2, 3])
def flatten(items: list[Any]) -> list[Any]:
    """With the lists inside it opened, one level deep."""
    return [inner for item in items for inner in (item if isinstance(item, list) else [item])]


@function("size개씩 나눈 목록입니다.", "batches([1, 2, 3], 2)", [[1, 2], [3]])
def batches(items: list[Any], size: int) -> list[Any]:
    """Cut into lists of a size."""
    if size < 1:
        raise values.problem("The size must be at least 1.", "크기는 1 이상이어야 합니다.")
    return [items[start : start + size] for start in range(0, len(items), size)]


@function("start부터 stop 직전까지의 정수입니다. 하나만 주면 0부터 셉니다.", "range(1, 4)", [1, 2, 3])
def range_(start: int, stop: int | None = None) -> list[int]:
    """Whole numbers from `start` up to but not including `stop`. With one number, from 0 up to it."""
    start, stop = (0, start) if stop is None else (start, stop)
    if stop - start > MAX_RANGE:
        raise values.too_big()
    return list(range(start, stop))


@function("하나라도 참이면 참입니다.", "any([n > 2 for n in [1, 3]])", True)
def any_(items: list[Any]) -> bool:
    """Whether some item is true."""
    return any(items)


@function("모두 참이면 참입니다.", "all([n > 2 for n in [1, 3]])", False)
def all_(items: list[Any]) -> bool:
    """Whether every item is true."""
    return all(items)


@function("객체의 필드 이름 목록입니다.", 'keys({"a": 1})', ["a"])
def keys(value: dict[str, Any]) -> list[str]:
    """An object's field names."""
    return list(value)


@function("객체의 값 목록입니다.", 'values({"a": 1})', [1])
def values_(value: dict[str, Any]) -> list[Any]:
    """An object's values."""
    return list(value.values())
