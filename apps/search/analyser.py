"""The keyword leg: one fixed analyser for index and query, in every language, and BM25 weights over its terms."""

import re
import threading
import unicodedata
import zlib
from collections import Counter
from functools import lru_cache
from itertools import pairwise

import Stemmer

K1 = 1.2
B = 0.75
PHRASE_WEIGHT = 0.2
NOUN_PHRASE_WORDS = 3  # a longer query is taken for a sentence, which has its own particles

# Korean attaches particles to its words, and Chinese and Japanese use no spaces, so these are cut into pairs.
_PAIRED = "가-힣ぁ-ヿ㐀-䶿一-鿿"
_WORD = re.compile(rf"([{_PAIRED}]+)|([^\W_{_PAIRED}]+)")
ARTICLE = re.compile(r"제 ?(\d+) ?조(?:의(\d+))?")
# 은 and 는 mark what a Korean sentence is about, and the last word of a Korean noun phrase is its head.
_TOPIC = re.compile(r"([가-힣]{1,2})[은는](?!\w)")
_HEAD = re.compile(r"([가-힣]{1,2}?)[은는]?\W*$")
_STOP_WORDS = frozenset(
    """a about an and are as at be been but by can did do does for from had has have how i if in into is it its no not
    of on or our s such t than that the their then there these they this those to was we were what when where which who
    why will with you your""".split()  # noqa: SIM905
)

_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _stemmer_lock:
        return _stemmer.stemWord(word)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def terms(text: str) -> list[str]:
    text = _folded(text)
    found = [f"§{number}-{branch}" for number, branch in ARTICLE.findall(text)]
    for paired, word in _WORD.findall(text):
        if paired:
            found.append(paired[0])
            found.extend(paired[at : at + 2] for at in range(len(paired) - 1))
        elif word not in _STOP_WORDS:
            found.append(_stem(word))
    return found


def _phrases(found: list[str]) -> list[str]:
    """Neighbouring words, which do for Latin letters what pairs of syllables do for Korean."""
    return [f"{first} {second}" for first, second in pairwise(found) if first.isascii() and second.isascii()]


def _topics(pattern: re.Pattern[str], text: str) -> list[str]:
    """So "예산 기한" prefers "기한은 …이다" to a passage that only mentions 기한, however often."""
    return [f"^{ending}" for ending in pattern.findall(_folded(text))]


def _number(term: str) -> int:
    return zlib.crc32(term.encode())


def passage_weights(text: str, average_length: float) -> dict[int, float]:
    """BM25's term-frequency part, by term number. The store multiplies it by each term's rarity."""
    found = terms(text)
    damping = K1 * (1 - B + B * len(found) / max(average_length, 1))
    counts = Counter(map(_number, found + _phrases(found) + _topics(_TOPIC, text)))
    return {term: count * (K1 + 1) / (count + damping) for term, count in counts.items()}


def query_weights(text: str) -> dict[int, float]:
    found = terms(text)
    head = _topics(_HEAD, text) if len(text.split()) <= NOUN_PHRASE_WORDS else []
    weights = dict.fromkeys(_phrases(found), PHRASE_WEIGHT) | dict.fromkeys(found + head, 1.0)
    return {_number(term): weight for term, weight in weights.items()}
