"""Whether a passage bears on a question at all. Ranking cannot say: something always comes first."""

import operator
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from statistics import fmean

from apps.search import analyser
from apps.search.embedding.embedder import Embedder
from apps.search.models import Index
from apps.search.schemas import HEADING_SEPARATOR, Passage

BUILT_IN_SIMILARITY = Decimal("0.68")  # what `measured_threshold` gives for it
SHARED_TERMS = 0.7
# Each model has its own range of similarities. These questions, with their answers in other words, show where it lies.
YARDSTICK = {
    "주차비는 얼마인가요?": (
        "방문 차량은 두 시간까지 무료이며, 그 뒤로는 30분마다 천 원을 받는다. 정기권은 관리실에서 판다."
    ),
    "책을 늦게 돌려주면 어떻게 되나요?": (
        "대출 기간은 14일이다. 반납이 늦은 회원은 연체한 날수만큼 도서를 빌릴 수 없다."
    ),
    "약은 언제 먹어야 하나요?": "성인은 하루 세 번 식후 30분에 한 알씩 복용한다. 졸음이 올 수 있으니 운전을 피한다.",
    "Can I bring my dog?": "Pets are not allowed in the building, except for guide animals. Smoking is also banned.",
    "How do I get my money back?": "Returned goods are refunded to the original card within ten days of their arrival.",
    "What if the alarm goes off?": "In a fire, leave by the nearest stairs when the bell rings and gather in the yard.",
}

_thresholds: dict[str, Decimal] = {}


async def threshold_of(index: Index) -> Decimal:
    """The similarity from which a passage counts as relevant, under the index's model."""
    if not index.connection:
        return BUILT_IN_SIMILARITY
    if index.id not in _thresholds:
        _thresholds[index.id] = await measured_threshold(index.embedder)
    return _thresholds[index.id]


async def measured_threshold(embedder: Embedder) -> Decimal:
    """Halfway between a question's own answer and the nearest answer to another."""
    vectors = await embedder.embed([*YARDSTICK, *YARDSTICK.values()], urgent=True)
    questions, answers = vectors[: len(YARDSTICK)], vectors[len(YARDSTICK) :]
    halfway = []
    for place, question in enumerate(questions):
        similarities = [sum(map(operator.mul, question, answer)) for answer in answers]
        halfway.append((similarities.pop(place) + max(similarities)) / 2)
    return Decimal(f"{fmean(halfway):.3f}")


def any_relevant(query: str, passages: Sequence[Passage], similarity: Decimal) -> bool:
    is_near = any(passage.dense_score is not None and passage.dense_score >= similarity for passage in passages)
    return is_near or any(has_the_words(query, passage) or _names_its_section(query, passage) for passage in passages)


@lru_cache(maxsize=16)
def terms_of(query: str) -> frozenset[str]:
    return frozenset(analyser.terms(query))


def has_the_words(query: str, passage: Passage) -> bool:
    wanted = terms_of(query)
    shared = wanted.intersection(analyser.terms(f"{passage.heading}\n{passage.text}"))
    return bool(shared) and len(shared) >= SHARED_TERMS * len(wanted)


def _names_its_section(query: str, passage: Passage) -> bool:
    """In "병가 알려 주세요", courtesy outweighs the one word that matters, in terms and in meaning alike."""
    title = analyser.terms(analyser.ARTICLE.sub("", passage.heading.rpartition(HEADING_SEPARATOR)[2]))
    return bool(title) and terms_of(query).issuperset(title)
