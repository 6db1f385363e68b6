"""Scoring the three kinds of search on questions whose answers are known."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import get_args

from apps.search.chunking import clean
from apps.search.retrieval import DEPTH, search_in
from apps.search.schemas import Answered, Evaluation, Mode, Passage, QuestionIn, SearchOptions

CUTOFF = 10
PASSAGES = DEPTH  # enough to reach ten documents, and ranked as an ordinary search ranks them


@dataclass(frozen=True)
class Case:
    """`unit` says what a passage counts as, such as its document. A unit scores as its best passage."""

    query: str
    gains: Mapping[object, float]
    unit: Callable[[Passage], object] = lambda passage: passage.document


def case_of(question: QuestionIn) -> Case:
    if not question.phrase:
        return Case(question.text, {clean(question.document): 1})

    def unit(passage: Passage) -> object:
        inside = clean(question.document) in ("", passage.document)
        return "answer" if inside and _squeezed(question.phrase) in _squeezed(passage.text) else passage.id

    return Case(question.text, {"answer": 1}, unit)


def _squeezed(text: str) -> str:
    """Without spaces, since a PDF breaks lines even within words."""
    return "".join(clean(text).casefold().split())


def measures(ranked: Sequence[object], gains: Mapping[object, float]) -> dict[str, float]:
    def discounted(values: Sequence[float]) -> float:
        return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(values[:CUTOFF], 1))

    found = [gains.get(unit, 0) for unit in ranked[:CUTOFF]]
    return {
        "ndcg@10": discounted(found) / discounted(sorted(gains.values(), reverse=True)),
        "recall@10": sum(map(bool, found)) / len(gains),
        "mrr@10": next((1 / rank for rank, gain in enumerate(found, 1) if gain), 0),
    }


async def evaluate(collection_id: str, cases: Sequence[Case]) -> Evaluation:
    scored: dict[Mode, list[dict[str, float]]] = {mode: [] for mode in get_args(Mode)}
    answered = []
    for case in cases:
        ranks: dict[Mode, int | None] = {}
        for mode, rows in scored.items():
            passages = await search_in(collection_id, case.query, SearchOptions(mode=mode, limit=PASSAGES))
            ranked = list(dict.fromkeys(map(case.unit, passages)))
            rows.append(measures(ranked, case.gains))
            ranks[mode] = next((rank for rank, unit in enumerate(ranked, 1) if unit in case.gains), None)
        answered.append(Answered(text=case.query, ranks=ranks))
    scores = {
        mode: {name: round(fmean(row[name] for row in rows), 4) for name in rows[0]} for mode, rows in scored.items()
    }
    return Evaluation(scores=scores, questions=answered)
