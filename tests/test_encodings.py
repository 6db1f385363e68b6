"""Repetitive Korean text in CP949 reads right wherever bytes become text."""

import pytest

from apps.connections import charsets
from apps.search.readers import plain

TEXT = "번호,지점\n" + "".join(f"{n},똠{n % 3}\n" for n in range(250))


@pytest.fixture
def path(tmp_path):
    (tmp_path / "branches.csv").write_bytes(TEXT.encode("cp949"))
    return tmp_path / "branches.csv"


def test_in_a_response_and_a_document(path):
    assert charsets.decode(path.read_bytes(), None) == plain.decode(path) == TEXT


async def test_in_a_table(path, run_node):
    assert (await run_node("table.read", file=path))["table"]["rows"][1] == {"번호": 1, "지점": "똠1"}


async def test_plain_ascii_is_utf8_and_needs_no_note(tmp_path, run_node):
    (path := tmp_path / "plain.csv").write_text("name,n\nSeoul,1\n")

    reading = (await run_node("table.read", file=path))["reading"]

    assert (reading["encoding"], reading["notes"]) == ("utf-8", [])


@pytest.mark.parametrize(
    ("charset", "word"), [("EUC-KR", "확대"), ("windows-1251", "Да"), ("Big5", "臺灣"), ("KOI8-R", "Да")]
)
async def test_markup_is_read_in_the_encoding_that_it_declares(charset, word, tmp_path, run_node):
    feed = f'<?xml version="1.0" encoding="{charset}"?><title>{word}</title>'
    page = f'<html><META charset="{charset}"><table><tr><td>name<tr><td>{word}</table>'
    (path := tmp_path / "page.html").write_bytes(page.encode(charset))

    assert charsets.decode(feed.encode(charset), None) == feed
    assert plain.decode(path) == page
    assert (await run_node("table.read", file=path))["table"]["rows"] == [{"name": word}]


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("서울 남 원 합계 강남구 판매 미정 완료 취소 인정할 광물 정한 카드 현금 영업팀 김밥 대전 본사", "cp949"),
        ("März Österreich Größe café don’t £ – € °C", "cp1252"),
    ],
)
def test_one_word_among_digits_is_enough(words, encoding):
    texts = ["id,name\n" + "".join(f"{n},{word}\n" for n in range(120)) for word in words.split()]

    assert [charsets.decode(text.encode(encoding), None) for text in texts] == texts


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Москва является столицей России и крупнейшим по численности населения городом страны.", "cp1251"),
        ("北京是中华人民共和国的首都，也是全国的政治中心和文化中心，有三千多年的历史。", "gb18030"),
    ],
)
def test_a_sentence_tells_any_other_encoding(text, encoding):
    assert charsets.decode(text.encode(encoding), None) == text
