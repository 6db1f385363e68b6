"""Whether a passage bears on a question at all. Ranking cannot say: something always comes first."""

from decimal import Decimal

from apps.search import analyser
from apps.search.schemas import Passage

DEFAULT_SIMILARITY = Decimal("0.75")  # suits the built-in model
SHARED_TERMS = 0.7


def is_relevant(query: str, passage: Passage, similarity: Decimal) -> bool:
    return (passage.dense_score is not None and passage.dense_score >= similarity) or has_the_words(query, passage)


def has_the_words(query: str, passage: Passage) -> bool:
    wanted = set(analyser.terms(query))
    shared = wanted.intersection(analyser.terms(f"{passage.heading}\n{passage.text}"))
    return bool(shared) and len(shared) >= SHARED_TERMS * len(wanted)
