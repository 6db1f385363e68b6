from functools import lru_cache
from typing import Any
from urllib.parse import quote

from apps.common import exact_json
from apps.workflows.engine.expressions.functions.registry import Whole, function
from apps.workflows.engine.expressions.values import MAX_SIZE, problem, to_text, too_big
from apps.workflows.sdk.handles import is_table


@function("값을 텍스트로 바꿉니다.", "text(12.50)", "12.50")
def text(value: Whole) -> str:
    """The value as text."""
    return to_text(value)


@function("대문자로 바꿉니다.", 'upper("Seoul")', "SEOUL")
def upper(text: str) -> str:
    """In capitals."""
    return text.upper()


@function("소문자로 바꿉니다.", 'lower("Seoul")', "seoul")
def lower(text: str) -> str:
    """In small letters."""
    return text.lower()


@function("앞뒤 공백을 없앱니다.", 'trim("  a b ")', "a b")
def trim(text: str) -> str:
    """Without spaces at either end."""
    return text.strip()


@function("모든 old를 new로 바꿉니다.", 'replace("a-b-c", "-", "/")', "a/b/c")
def replace(text: str, old: str, new: str) -> str:
    """With each `old` changed to `new`."""
    if text.count(old) * len(new) > MAX_SIZE:
        raise too_big()
    return text.replace(old, new)


@function("구분자(기본값: 공백)로 나눈 목록입니다.", 'split("a,b", ",")', ["a", "b"])
def split(text: str, separator: str = "") -> list[str]:
    """The parts between separators, or between spaces."""
    return text.split(separator or None)


@function("목록을 구분자로 이어 붙입니다.", 'join(["a", 1], ", ")', "a, 1")
def join(items: list[Any], separator: str = ", ") -> str:
    """A list as one text."""
    if len(items) * len(separator) > MAX_SIZE:
        raise too_big()
    return separator.join(map(to_text, items))


@function("그 텍스트로 시작하면 참입니다.", 'starts_with("서울역", "서울")', True)
def starts_with(text: str, start: str) -> bool:
    """Whether it begins so."""
    return text.startswith(start)


@function("그 텍스트로 끝나면 참입니다.", 'ends_with("a.csv", ".csv")', True)
def ends_with(text: str, end: str) -> bool:
    """Whether it ends so."""
    return text.endswith(end)


@function("정해진 길이가 되도록 왼쪽을 채웁니다.", "pad(150, 4)", "0150")
def pad(value: str | int, width: int, fill: str = "0") -> str:
    """Filled on the left to a width."""
    if width > MAX_SIZE:
        raise too_big()
    return to_text(value).rjust(max(width, 0), (fill or " ")[0])


@lru_cache(maxsize=256)
def _pattern(pattern: str) -> Any:
    import re2  # linear in the text, whatever the pattern

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error:
        raise problem(f"“{pattern}” is not a valid pattern.", f"“{pattern}”은(는) 올바른 패턴이 아닙니다.") from None


@function("정규식(RE2)에 맞는 부분이 있으면 참입니다.", 'matches("A-17", "[0-9]+")', True)
def matches(text: str, pattern: str) -> bool:
    """Whether a regular expression (RE2) is found in it."""
    return _pattern(pattern).search(text) is not None


@function("정규식에 처음 맞는 부분(또는 첫 그룹)입니다. 없으면 null입니다.", 'extract("중구(1114)", "[0-9]+")', "1114")
def extract(text: str, pattern: str) -> str | None:
    """The first match of a regular expression, or its first group. Null if there is none."""
    found = _pattern(pattern).search(text)
    return found and found.group(1 if found.groups() else 0)


@function("정규식에 맞는 모든 부분을 바꿉니다.", 'replace_pattern("010-1234", "[0-9]{4}", "****")', "010-****")
def replace_pattern(text: str, pattern: str, new: str) -> str:
    """With each match of a regular expression changed to `new`."""
    if (len(text) + 1) * len(new) > MAX_SIZE * 8:
        raise too_big()
    return _pattern(pattern).sub(lambda _: new, text)


@function("주소에 넣을 수 있게 인코딩합니다.", 'url_encode("a b&c")', "a%20b%26c")
def url_encode(text: str) -> str:
    """Encoded for an address. An address parameter does this by itself."""
    return quote(text, safe="")


@function("값을 JSON 텍스트로 바꿉니다.", 'to_json({"a": [1, 2]})', '{"a":[1,2]}')
def to_json(value: Whole) -> str:
    """The value as JSON text. A table gives its rows."""
    return exact_json.dumps(value["rows"] if is_table(value) else value)


@function("JSON 텍스트를 값으로 읽습니다.", 'from_json("[1, 2]")', [1, 2])
def from_json(text: str) -> Any:
    """The value that JSON text holds."""
    try:
        return exact_json.loads(text)
    except exact_json.DecodeError as error:
        raise problem(f"The text is not JSON: {error}", f"JSON 텍스트가 아닙니다: {error}") from None
