import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pypdfium2 as pdfium

from apps.common.errors import UserError
from apps.search.chunking import Block
from apps.search.readers import encrypted
from apps.search.readers.plain import read_text

_MARGIN_LINES = 2
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


def read(path: Path) -> Iterator[Block]:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise encrypted() from error
        raise
    with document:
        pages = _without_running_lines([_lines(page) for page in document])
        pictures = [number for number, lines in enumerate(pages, 1) if not lines and _has_picture(document[number - 1])]
    if pictures and not any(pages):
        raise UserError(
            "The PDF is a scan: its pages are pictures with no text. Run text recognition (OCR) on it first.",
            ko="스캔한 PDF여서 페이지에 글자가 없습니다. 먼저 문자 인식(OCR)을 적용하세요.",
            code="document.scanned",
        )
    for number, lines in enumerate(pages, 1):
        if number in pictures:
            yield Block("", number, is_picture=True)
        yield from read_text("\n".join(lines), number)


def _lines(page: pdfium.PdfPage) -> list[str]:
    text = page.get_textpage().get_text_bounded()
    page.close()
    return text.strip().splitlines()


def _has_picture(page: pdfium.PdfPage) -> bool:
    return any(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]))


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Headers and footers would match on every page. Each is kept once, in case it is the document's title."""

    def margins(number: int) -> dict[int, str]:
        lines = pages[number]
        places = [at for at in range(len(lines)) if at < _MARGIN_LINES or at >= len(lines) - _MARGIN_LINES]
        return {at: re.sub(rf"(?<!\S){number + 1}(?!\S)", "#", lines[at].strip(), count=1) for at in places}

    found = [margins(number) if len(lines) > 2 * _MARGIN_LINES else {} for number, lines in enumerate(pages)]
    counts = Counter(line for page in found for line in set(page.values()))
    running = {line for line, count in counts.items() if count >= max(4, 0.7 * len(pages))}
    seen: set[str] = set()
    kept = []
    for lines, margin in zip(pages, found, strict=True):
        kept.append([line for at, line in enumerate(lines) if margin.get(at) not in seen])
        seen |= running.intersection(margin.values())
    return kept
