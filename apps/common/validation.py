"""Pydantic's complaints, in words for people."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any

from apps.common.errors import UserError

_NUMBER = ("must be a number", "숫자여야 합니다")
_WHOLE = ("must be a whole number", "정수여야 합니다")
_BOOLEAN = ("must be true or false", "참 또는 거짓이어야 합니다")
_OBJECT = ("must be an object", "객체여야 합니다")
_PHRASES = {
    "missing": ("is required", "값이 필요합니다"),
    "extra_forbidden": ("is not a known setting", "알 수 없는 설정입니다"),
    "string_type": ("must be text", "텍스트여야 합니다"),
    "string_too_short": ("must have at least {min_length} character(s)", "{min_length}자 이상이어야 합니다"),
    "string_too_long": ("may have at most {max_length} characters", "{max_length}자 이하여야 합니다"),
    "too_short": ("needs at least {min_length} item(s)", "항목이 {min_length}개 이상 필요합니다"),
    "too_long": ("may have at most {max_length} items", "항목은 {max_length}개까지입니다"),
    "greater_than": ("must be more than {gt}", "{gt}보다 커야 합니다"),
    "greater_than_equal": ("must be at least {ge}", "{ge} 이상이어야 합니다"),
    "less_than_equal": ("must be at most {le}", "{le} 이하여야 합니다"),
    "literal_error": ("must be {expected}", "{expected} 중 하나여야 합니다"),
    "list_type": ("must be a list", "목록이어야 합니다"),
    **dict.fromkeys(("dict_type", "model_type", "model_attributes_type"), _OBJECT),
    **dict.fromkeys(("bool_type", "bool_parsing"), _BOOLEAN),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), _WHOLE),
    **dict.fromkeys(("float_type", "float_parsing", "decimal_type", "decimal_parsing"), _NUMBER),
}


def explain(complaint: Mapping[str, Any], field: str, label: tuple[str, str] | None = None) -> UserError:
    """One item of `ValidationError.errors()` as an error about `field`."""
    english, korean = label or (field, field)
    if phrases := _PHRASES.get(complaint["type"]):
        en, ko = (phrase.format_map(complaint.get("ctx", {})) for phrase in phrases)
        return UserError(f"“{english}” {en}.", ko=f"“{korean}”: {ko}.", field=field)
    message = complaint["msg"].removeprefix("Value error, ")
    return UserError(f"“{english}”: {message}", ko=f"“{korean}”: {message}", field=field)


def suggest(name: str, known: Iterable[str]) -> tuple[str, str]:
    """A sentence to append, in English and Korean, that offers the nearest known names."""
    known = list(known)
    if near := ", ".join(difflib.get_close_matches(name, known, n=3)):
        return f" Did you mean {near}?", f" 비슷한 이름: {near}"
    if listed := ", ".join(known[:10]):
        return f" Available: {listed}.", f" 사용할 수 있는 이름: {listed}"
    return "", ""
