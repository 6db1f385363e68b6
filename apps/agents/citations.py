"""Checking that an answer cites the passages it was given."""

import re
from collections.abc import Sequence

from apps.agents.fields import comparable
from apps.workflows.sdk import TransientError

MARKER = re.compile(r"\[(\d{1,3}(?:\s*[,–-]\s*\d{1,3})*)\]")
# A quotation that a marker follows at once is a claim about that passage's words.
QUOTATION = re.compile(rf'["“]([^"“”\n]{{8,}})["”][.,]?\s*((?:{MARKER.pattern})+)')


def cited_numbers(text: str) -> list[int]:
    """In order of first use. Markers may be [1], [1, 3] or [1-3]."""
    numbers: list[int] = []
    for marker in MARKER.findall(text):
        for part in marker.split(","):
            ends = [int(end) for end in re.findall(r"\d+", part)]
            numbers += range(min(ends), max(ends) + 1)
    return list(dict.fromkeys(numbers))


def check_citations(answer: str, passages: Sequence[str]) -> list[int]:
    """The numbers of the cited passages. A fault is transient: the model may do better when it is asked again."""
    numbers = cited_numbers(answer)
    if not numbers:
        raise _fault("cites no passage", "출처를 밝히지 않았습니다")
    for number in numbers:
        if not 1 <= number <= len(passages):
            raise _fault(
                f"cites [{number}], which is not among the passages", f"없는 출처 [{number}]을(를) 인용했습니다"
            )
    for quoted, markers, _ in QUOTATION.findall(answer):
        sources = [_letters(passages[number - 1]) for number in cited_numbers(markers)]
        if not all(any(_letters(part) in source for source in sources) for part in re.split(r"…|\.\.\.", quoted)):
            raise _fault(
                f"quotes “{quoted[:100]}”, which is not in {markers}",
                f"{markers}에 없는 문구 “{quoted[:100]}”을(를) 인용했습니다",
            )
    return numbers


def _letters(text: str) -> str:
    """Text taken from a PDF has line breaks and spaces of its own."""
    return re.sub(r"\W", "", comparable(text))


def _fault(english: str, korean: str) -> TransientError:
    return TransientError(f"The model's answer {english}.", ko=f"모델의 답변이 {korean}.", code="model.bad_citation")
