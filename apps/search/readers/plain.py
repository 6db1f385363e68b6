"""Text with no markup, in which the only headings are those of Korean rules: 편, 장, 절, 관 and 조."""

import re
from collections.abc import Iterator
from pathlib import Path

from apps.common.encodings import encoding_of
from apps.common.errors import UserError
from apps.search.chunking import Block, clean

_LEVELS = {"편": 11, "장": 12, "절": 13, "관": 14}  # below any heading that a format marks as one
_ARTICLE_LEVEL = 15
_DIVISION = re.compile(
    r"제 ?\d+ ?([편장절관])(?:의\d+)?\s+[^.]{1,60}(?:<[^>]*>)?|부 *칙\s*(?:\(.*)?|\S{0,4}\s*부 *칙\s*<.*"
)
# "제43조(과태료) ①" opens an article. A wrapped line that begins "제43조(과태료)에 따라" or "제43조 및" only cites one.
_ARTICLE = re.compile(
    r"제 ?\d+ ?조(?:의\d+)?"
    r"(?: ?[(\[【][^\n]{1,60}?[)\]】]|(?!\s+(?:[(\[【]|및|또는|내지|제\d|각 ?호|단서|본문|[전후]단)))(?=[\s①<.·…]|$)"
)
_PAGE_NUMBER = re.compile(r"[\s.·…\d-]*")  # all that follows an entry in a list of contents


def decode(path: Path) -> str:
    data = path.read_bytes()
    try:
        return data.decode(encoding_of(data) or "binary")
    except (LookupError, UnicodeError):
        raise UserError(
            "The file is not text in any one encoding. Save it as UTF-8.",
            ko="텍스트 파일이 아니거나 인코딩이 섞여 있습니다. UTF-8로 저장하세요.",
            code="document.encoding",
        ) from None


def read(path: Path) -> Iterator[Block]:
    return read_text(decode(path))


def paragraph(text: str, page: int | None = None) -> Block:
    line = clean(text)
    if division := _DIVISION.fullmatch(line):
        return Block(line, page, _LEVELS.get(division[1], _LEVELS["편"]))
    if article := _ARTICLE.match(line):
        is_entry = _PAGE_NUMBER.fullmatch(line, article.end())
        return Block(line, page, _ARTICLE_LEVEL, line if is_entry else article[0])
    return Block(text, page)


def read_text(text: str, page: int | None = None) -> Iterator[Block]:
    opening, lines = Block("", page), list[str]()
    for line in text.splitlines():
        block = paragraph(line, page)
        if block.level or (opening.level and not opening.label):
            yield Block("\n".join(lines), page, opening.level, opening.label)
            opening, lines = block, []
        lines.append(line.rstrip())
    yield Block("\n".join(lines), page, opening.level, opening.label)
