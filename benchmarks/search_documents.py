"""One made-up rule book in each format that search reads, and each format's library reading it with no help."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path

import docx
import lxml.etree
import lxml.html
import pptx
import pypdfium2
from markdown_it import MarkdownIt

from benchmarks import search_corpus
from tests.search import files

Sections = list[tuple[str, list[str]]]


def sections(count: int) -> Sections:
    """Four paragraphs each, in Korean and English."""
    texts = iter(search_corpus.passages(4 * count, words=30))
    return [(f"Part {number}", [next(texts) for _ in range(4)]) for number in range(count)]


def _pdf(book: Sections) -> bytes:
    """Its font has only Latin letters."""

    def lines(texts: list[str]) -> list[str]:
        words = " ".join(text for text in texts * 2 if text.isascii()).split()
        return [" ".join(words[start : start + 12]) for start in range(0, len(words), 12)]

    return files.pdf(*([f"{title}.", *lines(texts)] for title, texts in book))


def _docx(book: Sections) -> bytes:
    document = docx.Document()
    heading, last = document.styles["Heading 1"].style_id, document.add_paragraph()
    for title, texts in book:
        last.insert_paragraph_before(title)._p.style = heading
        for text in texts:
            last.insert_paragraph_before(text)
    return files.saved(document)


def _pptx(book: Sections) -> bytes:
    deck = pptx.Presentation()
    for title, texts in book:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "\n".join(texts)
    return files.saved(deck)


def _hwpx(book: Sections) -> bytes:
    body = "".join(
        f'<p styleIDRef="{int(text == title)}"><run><t>{text}</t></run></p>'
        for title, texts in book
        for text in (title, *texts)
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Contents/header.xml", '<head><style id="1" engName="Outline 1"/></head>')
        archive.writestr("Contents/section0.xml", f"<sec>{body}</sec>")
    return buffer.getvalue()


def _marked(heading: str, paragraph: str) -> Callable[[Sections], bytes]:
    def write(book: Sections) -> bytes:
        return "".join(heading.format(title) + "".join(map(paragraph.format, texts)) for title, texts in book).encode()

    return write


def _bare_pptx(path: Path) -> str:
    return "\n".join(shape.text for slide in pptx.Presentation(str(path)).slides for shape in slide.shapes)


def _bare_html(text: str) -> str:
    return lxml.html.fromstring(text).text_content()


def _bare_hwpx(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        return "\n".join(lxml.etree.fromstring(archive.read("Contents/section0.xml")).itertext())


# By extension: how to write it, and how the library alone gets its text.
FORMATS: dict[str, tuple[Callable[[Sections], bytes], Callable[[Path], str]]] = {
    "pdf": (
        _pdf,
        lambda path: "\n".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(path)),
    ),
    "docx": (_docx, lambda path: "\n".join(each.text for each in docx.Document(str(path)).paragraphs)),
    "hwpx": (_hwpx, _bare_hwpx),
    "pptx": (_pptx, _bare_pptx),
    "html": (_marked("<h1>{}</h1>\n", "<p>{}</p>\n"), lambda path: _bare_html(path.read_text())),
    "md": (_marked("# {}\n\n", "{}\n\n"), lambda path: _bare_html(MarkdownIt().render(path.read_text()))),
    "txt": (_marked("{}\n\n", "{}\n\n"), Path.read_text),
}
