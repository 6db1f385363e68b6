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


@pytest.mark.parametrize(("charset", "word"), [("EUC-KR", "확대"), ("windows-1251", "Да")])
def test_markup_is_read_in_the_encoding_that_it_declares(charset, word):
    feed = f'<?xml version="1.0" encoding="{charset}"?><title>{word}</title>'

    assert charsets.decode(feed.encode(charset), None) == feed
