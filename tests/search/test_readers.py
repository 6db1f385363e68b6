import os
import unicodedata

import pptx
import pytest
from pptx.util import Inches

from apps.search.ingestion import reading
from apps.search.readers.__main__ import outcome, read_source
from tests.search import files

RULES = (
    "제1장 총칙\n제1조(목적) 똠방각하의 계약을 해지한다.\n제2조(범위) 제1조에 따른 범위는\n제1조 및 별표로 정한다.\n"
)


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (path := tmp_path / "blob").write_bytes(content)
        result = outcome({"path": str(path), "file_name": name})
        read.scanned = result.get("scanned_pages")
        if "error" in result:
            return result["error"]["code"]
        return [(passage["page"], passage["heading"], passage["text"]) for passage in result["passages"]]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16", "decomposed"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_text_is_cut_at_its_articles_however_it_was_saved(read, encoding, newline):
    text = RULES.replace("\n", newline)
    content = unicodedata.normalize("NFD", text).encode() if encoding == "decomposed" else text.encode(encoding)

    assert read("규정.TXT", content) == [
        (None, "제1장 총칙\n제1조(목적)", "제1장 총칙\n\n제1조(목적) 똠방각하의 계약을 해지한다."),
        (None, "제1장 총칙\n제2조(범위)", "제2조(범위) 제1조에 따른 범위는\n제1조 및 별표로 정한다."),
    ]


def test_a_pdf_keeps_its_pages_drops_repeated_headers_and_names_scanned_pages(read):
    pages = [[f"ACME page {n}", *(f"Line {line} of sheet {chr(96 + n)}." for line in range(4))] for n in range(1, 6)]

    passages = read("a.pdf", files.pdf(*pages, None))

    assert [page for page, _, _ in passages] == [1, 2, 3, 4, 5]
    assert [text.count("ACME") for _, _, text in passages] == [1, 0, 0, 0, 0]
    assert all(text.count("Line") == 4 for _, _, text in passages)
    assert read.scanned == [6]


def test_word_gives_headings_tables_recorded_pages_and_the_text_with_changes_accepted(read):
    assert read("a.docx", files.word()) == [
        (1, "출장 규정\n숙박비", "출장 규정\n\n숙박비\n\n숙박비는 10만원이다."),
        (2, "출장 규정\n식비", "식비\n\n서울 | 3만원"),
    ]


def test_each_slide_is_a_page_with_its_notes_and_groups(read):
    assert read("a.pptx", files.slides()) == [
        (1, "Plan", "Plan\n\nOpen two stores.\n\nMention Busan."),
        (2, "", "Thanks."),
    ]


def test_hwpx_gives_sections_in_order_with_tables_and_text_boxes(read):
    assert read("a.hwpx", files.hwpx()) == [
        (None, "복무 규정", "복무 규정\n\n앞 글이다.\n\n글상자\n\n이름 | 점수"),
        (None, "복무 규정\n제2조(끝)", "제2조(끝) 마지막이다."),
    ]


def test_html_and_markdown_give_what_a_reader_sees(read):
    html = """<meta charset="euc-kr"><script>x = 1</script><nav>Home</nav><h1>환불</h1><p>닷<b>새</b> &amp;
        하루<br>걸린다.<table><tr><td>카드<td><p>3일<p>이내</table><h2>예외</h2>없다."""
    markdown = "# 환불\n닷**새** & 하루\n걸린다.\n\n|카드|3일 이내|\n|-|-|\n\n예외\n---\n없다."
    expected = [
        (None, "환불", "환불\n\n닷새 & 하루\n걸린다.\n\n카드 | 3일 이내"),
        (None, "환불\n예외", "예외\n\n없다."),
    ]

    assert read("a.html", html.encode("cp949")) == expected
    assert read("a.md", markdown.encode()) == expected


def test_markdown_keeps_words_in_angle_brackets(read):
    assert read("a.md", b"Set <name> to List<int>.") == [(None, "", "Set <name> to List<int>.")]


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.pdf", files.locked_pdf(), "encrypted"),
        ("a.hwpx", files.hwpx("<encryption-data/>"), "encrypted"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        ("a.pdf", files.pdf(None, None), "scanned"),
        ("a.pdf", b"not a PDF", "corrupt"),
        ("a.docx", files.word()[:2000], "corrupt"),
        ("a.hwpx", files.word(), "corrupt"),
        ("a.pptx", files.word(), "corrupt"),
        ("a.txt", files.word(), "encoding"),
        ("a.txt", b"", "empty"),
        ("a.html", b" \n", "empty"),
        ("a.hwp", b"", "format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(read, name, content, code):
    assert read(name, content) == f"document.{code}"


async def test_a_file_that_never_ends_fails_and_leaves_the_next_for_another_process(tmp_path, monkeypatch):
    os.mkfifo(endless := tmp_path / "endless")
    monkeypatch.setattr(reading, "TIME_LIMIT_SECONDS", 0.5)

    outcomes = await reading._read([{"path": str(endless), "file_name": "a.txt"}, {"text": "Next."}])

    assert [found["error"]["code"] for found in outcomes] == ["document.too_large"]


def test_shapes_are_read_from_the_top_wherever_their_place_is_set(tmp_path):
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.placeholders[1].text = "Middle\vline\nnext"
    for text, inches in (("Foot", 7), ("Head", 0.1)):
        slide.shapes.add_textbox(0, Inches(inches), 9, 9).text = text
    deck.save(path := tmp_path / "deck.pptx")

    [passage] = read_source({"path": str(path), "file_name": path.name})["passages"]

    assert passage["text"] == "Head\n\nMiddle\nline\nnext\n\nFoot"
