"""Metadata as a point's payload, and a filter as conditions on it.

Equality compares text, in one indexed field: any key works, long numbers keep their digits, and 2024 finds "2024".
"""

import hashlib
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from apps.common import exact_json
from apps.common.errors import UserError

MAX_METADATA_BYTES = 8192
_BOUNDS = {"gt", "gte", "lt", "lte"}
_NAME = None  # the key of a document's name, which no key of a user's can equal


def _digest(*parts: str | None) -> str:
    text = unicodedata.normalize("NFC", exact_json.dumps(parts))
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def _tag(key: str | None, value: Any) -> str:
    if isinstance(value, Decimal | float):
        text = format(Decimal(str(value)), "f")
        value = text.rstrip("0").rstrip(".") if "." in text else text
    return _digest(key, value if isinstance(value, str) else exact_json.dumps(value))


def _magnitude(value: Any) -> float | None:
    """A number, or an ISO date or time as seconds."""
    if isinstance(value, str):
        with suppress(ValueError):
            if value[4:5] == "-":
                moment = datetime.fromisoformat(value)
                return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        with suppress(ArithmeticError):
            value = Decimal(value)
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    number = Decimal(value)
    return float(number) if number.is_finite() and number.adjusted() < 300 else None


def _values(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_simple(value: Any) -> bool:
    return not isinstance(value, dict | list) and not (isinstance(value, Decimal) and abs(value.adjusted()) > 300)


def check_metadata(metadata: Mapping[str, Any]) -> None:
    simple = all(_is_simple(item) for value in metadata.values() for item in _values(value))
    if not simple or len(exact_json.dump_bytes(metadata)) > MAX_METADATA_BYTES:
        raise UserError(
            "Metadata holds text, numbers, dates, true or false, and lists of those, up to 8 KB in all.",
            ko="메타데이터에는 텍스트, 숫자, 날짜, 참/거짓과 그 목록만 모두 합해 8KB까지 넣을 수 있습니다.",
            code="search.metadata",
            field="metadata",
        )


def payload(document_id: str, document_name: str, metadata: Mapping[str, Any]) -> dict[str, Any]:
    tags, ranges = [_tag(_NAME, document_name)], dict[str, list[float]]()
    for key, value in metadata.items():
        tags += [_tag(key, item) for item in _values(value)]
        if numbers := [number for number in map(_magnitude, _values(value)) if number is not None]:
            ranges[f"n{_digest(key)}"] = numbers
    return {"document": document_id, "tags": tags, **ranges}


def conditions(wanted: Mapping[str, Any], names: Sequence[str], hidden: Sequence[str]) -> dict[str, Any] | None:
    """Qdrant's filter for this metadata and these documents' names, without the documents of the `hidden` ids."""
    must = [_condition(key, value) for key, value in wanted.items()]
    if names:
        must.append(_condition(_NAME, list(names)))
    must_not = [{"key": "document", "match": {"any": list(hidden)}}] if hidden else []
    return {"must": must, "must_not": must_not} if must or must_not else None


def _condition(key: str | None, value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        bounds = {bound: _magnitude(limit) for bound, limit in value.items()}
        if bounds and bounds.keys() <= _BOUNDS and None not in bounds.values():
            return {"key": f"n{_digest(key)}", "range": bounds}
    elif all(map(_is_simple, _values(value))):
        # An empty list matches nothing. Spelt as a tag that no point has, that is so in every version of Qdrant.
        return {"key": "tags", "match": {"any": [_tag(key, item) for item in _values(value)] or ["none"]}}
    raise UserError(
        f"The filter on “{key}” must be a value, a list of values, or gt, gte, lt and lte with numbers or ISO dates.",
        ko=f"“{key}” 필터에는 값, 값의 목록, 또는 숫자나 ISO 날짜를 넣은 gt, gte, lt, lte를 쓰세요.",
        code="search.filter",
        field="filter",
    )
