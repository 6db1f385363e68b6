"""What one page of an API holds."""

import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from apps.common.lazy import load
from apps.workflows.nodes.support.documents import off_loop, parse_json, value_at
from apps.workflows.nodes.support.http_bodies import as_text
from apps.workflows.nodes.support.http_exchange import Reply
from apps.workflows.sdk import UserError

if TYPE_CHECKING:
    from apps.workflows.nodes.http_request import Params


async def read_page(reply: Reply, params: "Params", first: Any) -> tuple[Any, list[Any]]:
    """A page's data and items. One of another shape, such as an error sent as 200, is never taken for the end."""
    data, path = reply.body, params.items_path
    if isinstance(data, str) and data.lstrip().startswith("<"):
        return await _read_xml_page(data, path, first)
    if isinstance(data, str):
        data = await off_loop(len(data), parse_json, data)
    if total_count(data, params) == 0:
        return data, []
    if not path:
        lists = _lists(data)
        if len(lists) != 1 and data:
            raise _other_shape(data) if first else _name_the_items(list(lists))
        return data, next(iter(lists.values()), [])
    found = data
    for key in path.split("."):
        if found:  # past the end, some APIs put an empty text or null in place of the list's parent
            if first and isinstance(found, dict) and key not in found:
                raise _other_shape(data)
            found = value_at(found, key, "items_path")
    if found and not isinstance(found, list | dict):
        raise _name_the_items(list(_lists(data)))
    return data, [found] if found and isinstance(found, dict) else found or []


async def _read_xml_page(text: str, path: str, first: Any) -> tuple[Any, list[Any]]:
    markup = await load("apps.workflows.nodes.support.markup")
    data, found = await off_loop(len(text), markup.read_xml, text, path)
    if found:
        return data, found
    repeated = [place for place, items in _lists(data).items() if _has_children(items[0])]
    if not path or (repeated and not first):
        raise _name_the_items(repeated)
    if first and _lacks_a_section(data, first, re.findall(r"[\w-]+", path)[-1]):
        raise _other_shape(data)
    return data, []


def _has_children(element: Any) -> bool:
    return isinstance(element, dict) and any(name[0] not in "@#" for name in element)


def _lacks_a_section(document: dict[str, Any], first: dict[str, Any], item: str) -> bool:
    """Whether the root differs from the first page's, or has lost a section such as its <body>."""
    [(root, sections)] = first.items()
    kept = document.get(root)
    return kept is None or any(_has_children(sections[name]) and name not in kept for name in sections if name != item)


def total_count(data: Any, params: "Params") -> float:
    total = str(value_at(data, params.total_path, "total_path", missing_ok=True)) if params.total_path else ""
    return int(total) if total.isdecimal() else math.inf


def check_next_path(data: Any, path: str) -> None:
    """A last page may leave the path out, but so does every page if it is misspelt. Tell the two apart."""
    if value_at(data, path, "next_path", missing_ok=True) is None:
        for other, value in _leaves(data):
            if value and isinstance(value, str) and "next" in other.lower():
                raise UserError(
                    f"The response has no {path}, but it has {other}. Name the next page by that.",
                    ko=f"응답에 {path}은(는) 없고 {other}이(가) 있습니다. 다음 페이지 값의 위치를 고치세요.",
                    code="http.no_next",
                    field="next_path",
                )


def _lists(data: Any) -> dict[str, list[Any]]:
    return {path: value for path, value in _leaves(data) if isinstance(value, list)}


def _leaves(data: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(data, dict):
        for name, value in data.items():
            yield from _leaves(value, f"{path}.{name}".lstrip("."))
    else:
        yield path, data


def _name_the_items(paths: list[str]) -> UserError:
    found = ", ".join(paths[:10]) or "-"
    return UserError(
        f"Say where the items are, such as data.items or an XML element's name. Lists in the response: {found}.",
        ko=f"항목 위치를 data.items나 XML 요소 이름처럼 입력하세요. 응답에 있는 목록: {found}.",
        code="http.no_items",
        field="items_path",
    )


def _other_shape(data: Any) -> UserError:
    start = as_text(data)[:300]
    return UserError(
        f"A later page has no list of items: {start} If that is how the API ends, say where the total count is.",
        ko=f"뒤 페이지에 항목 목록이 없습니다: {start} API가 원래 이렇게 끝난다면 전체 개수의 위치를 입력하세요.",
        code="http.no_items",
        field="total_path",
    )
