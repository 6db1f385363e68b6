"""Comparing the model's answers with known ones, and choosing a sample."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from apps.agents.fields import comparable
from apps.workflows.sdk import NodeOutputs

SHOWN_MISSES = 20
YES_NO = {
    "true": True,
    "yes": True,
    "y": True,
    "1": True,
    "예": True,
    "false": False,
    "no": False,
    "n": False,
    "0": False,
    "아니요": False,
    "아니오": False,
}


class Score(NodeOutputs):
    """A row that failed counts as wrong."""

    checked: int
    correct: int
    accuracy: Decimal | None
    misses: list[dict[str, Any]]


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def agrees(answer: Any, known: Any) -> bool:
    written = comparable(str(known))
    if isinstance(answer, bool):
        return YES_NO.get(written) is answer
    if isinstance(answer, int | Decimal):
        try:
            return answer == Decimal(written)
        except InvalidOperation:
            return False
    if isinstance(answer, list):
        return {comparable(item) for item in answer} == {comparable(item) for item in written.split(",")}
    return answer is not None and comparable(answer) == written


def score(pairs: Sequence[tuple[int, Any, Any]]) -> Score:
    """From (row index, answer, known answer)."""
    misses = [
        {"row": index + 1, "expected": known, "answer": answer}
        for index, answer, known in pairs
        if not agrees(answer, known)
    ]
    correct = len(pairs) - len(misses)
    accuracy = round(Decimal(correct) / len(pairs), 4) if pairs else None
    return Score(checked=len(pairs), correct=correct, accuracy=accuracy, misses=misses[:SHOWN_MISSES])


def choose_sample(row_count: int, size: int, preferred: Sequence[int]) -> set[int]:
    """Rows with known answers first. The rest are spread over the table, whose first rows are seldom typical."""
    chosen = set(_spread(preferred, size))
    others = [index for index in range(row_count) if index not in chosen]
    return chosen | set(_spread(others, size - len(chosen)))


def _spread(indexes: Sequence[int], size: int) -> Sequence[int]:
    return indexes if len(indexes) <= size else [indexes[step * len(indexes) // size] for step in range(size)]
