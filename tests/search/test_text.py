"""Chunking, the analyser and the measures."""

import math
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.search import analyser
from apps.search.chunking import MAX_BYTES, Block, clean, cut
from apps.search.evaluation import measures
from apps.search.readers.plain import read_text

texts = st.lists(
    st.tuples(st.sampled_from(["가나다", "word", " ", "\n", "\n\n", ". ", "다.\n", "。", "😀"]), st.integers(1, 400)),
    max_size=8,
).map(lambda runs: "".join(part * times for part, times in runs))
blocks = st.lists(st.builds(Block, texts, st.integers(1, 3), st.integers(0, 3)), max_size=6)


def squeezed(parts):
    return [(character, part.page) for part in parts for character in "".join(clean(part.text).split())]


@given(blocks)
def test_passages_hold_every_character_once_in_order_on_its_page_and_fit(given_blocks):
    pieces = cut(given_blocks)

    assert squeezed(pieces) == squeezed(given_blocks)
    assert all(0 < len(piece.text.encode()) <= MAX_BYTES for piece in pieces)


def test_a_long_section_is_cut_between_sentences_and_each_part_keeps_its_heading():
    sentences = " ".join(f"Sentence {number} runs over\na line, at 3.5 words." for number in range(100))

    pieces = cut([Block("Refunds", level=1), Block(sentences)])

    assert len(pieces) > 2
    assert all(piece.text.endswith("words.") and piece.indexed_text.startswith("Refunds\n") for piece in pieces)
    assert min(len(piece.text) for piece in pieces) > MAX_BYTES / 2


def test_a_list_of_contents_is_one_passage_under_none_of_its_entries():
    contents = "제1장 총칙\n제1조(목적)\n제2조(과태료) ····· 24\n제3조(벌칙)...25"

    pieces = cut([*read_text(contents, 1), *read_text("제1조(목적) 정한다.", 2)])

    assert [(piece.page, piece.heading) for piece in pieces] == [(1, ""), (2, "제1조(목적)")]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("계약", "계약을 해지한다"),
        ("국회", "국회의원의 임기"),
        ("법", "법은 지킨다"),
        (unicodedata.normalize("NFD", "해지"), "계약해지"),
        ("refund", "REFUNDS take days"),
        ("ｐｄｆ", "PDF를 올린다"),
        ("5", "임기는 5년"),
        ("契約", "契約解除"),
    ],
)
def test_a_short_query_shares_a_term_with_the_text_that_has_it(query, text):
    wanted = analyser.query_weights(query).keys()

    assert wanted and wanted & analyser.passage_weights(text, 10).keys()


def test_a_repeated_term_counts_for_less_each_time_and_a_long_passage_for_less():
    [term] = analyser.query_weights("tax")
    once, twice, long = (analyser.passage_weights(text, 2)[term] for text in ("tax law", "tax tax", "tax law x y z"))

    assert long < once == pytest.approx(1) and once < twice < 2 * once


def test_measures_follow_their_definitions():
    scored = measures(["x", "b", *"0123456", "a", "c"], {"a": 2, "b": 1, "c": 1})

    ideal = 2 + 1 / math.log2(3) + 1 / 2
    assert scored == pytest.approx(
        {"ndcg@10": (1 / math.log2(3) + 2 / math.log2(11)) / ideal, "recall@10": 2 / 3, "mrr@10": 0.5}
    )


@pytest.mark.parametrize("addenda", ["부칙", "부   칙 (2020. 1. 1.)", "펼침  부칙 <제10호, 1987.10.29.>  부칙보기"])
def test_addenda_end_the_last_chapter(addenda):
    last = cut(read_text(f"제9장 벌칙\n제50조 벌한다.\n{addenda}\n제1조 시행한다."))[-1]

    assert "제9장" not in last.heading and last.heading.endswith("\n제1조")


@pytest.mark.parametrize("query", ["이사 임기", "이사의 임기는?", "임기"])
def test_a_noun_phrase_prefers_the_sentence_about_it_to_one_that_mentions_it_more(query):
    def score(text):
        weights = analyser.passage_weights(text, 100)
        return sum(weight * weights.get(term, 0) for term, weight in analyser.query_weights(query).items())

    assert score("이사의 임기는 2년으로 한다.") > score("이사의 임기가 끝나면 임기 만료 전에 새 이사를 뽑는다.")
