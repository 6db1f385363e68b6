"""Cutting a document into passages that follow its headings and sentences, and never cross a page."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

# Measured in UTF-8 bytes, because a token of the model is a little over four bytes in Korean and English alike.
MAX_BYTES = 1000
MAX_HEADING_CHARS = 300
CONTENTS_ENTRIES = 2

# Where text may be cut, from the best place to the worst.
_CUTS = [
    re.compile(pattern)
    for pattern in (r"(?<=[^\d\s][.!?])(?=\s)|(?<=[。！？])|(?<=\n)(?=\n)", r"(?<=\n)", r"(?<= )", r"(?<=.)")
]
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\xad\u200b\ufeff\ufffe\ud800-\udfff]")


@dataclass(frozen=True)
class Block:
    """A paragraph as a reader found it. With a `level` (1 is the highest) it opens a section.

    A section is named by the block's text, or by its `label` if the text runs on, as an article of a law does.
    """

    text: str
    page: int | None = None
    level: int = 0
    label: str = ""
    is_picture: bool = False  # it stands for a scanned page, which the user is told was left out


@dataclass(frozen=True)
class Piece:
    text: str
    page: int | None
    heading: str  # the sections that it lies in, outermost first, one a line

    @property
    def indexed_text(self) -> str:
        return indexed_text(self.heading, self.text)


def indexed_text(heading: str, text: str) -> str:
    """A passage with the headings that give it its context."""
    return "\n".join([*(line for line in heading.splitlines() if line not in text), text])


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ").strip()


def cut(blocks: Iterable[Block]) -> list[Piece]:
    return [
        Piece(text, page, heading)
        for heading, section in _sections(blocks)
        for page, on_page in groupby(section, lambda block: block.page)
        for text in _split("\n\n".join(block.text for block in on_page))
    ]


def _sections(blocks: Iterable[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Headings with nothing under them make no passages of their own, and a list of contents names no section."""
    path: dict[int, str] = {}
    section: list[Block] = []
    has_body, entries = False, 0  # `entries` counts headings in a row that the next one closed

    def heading() -> str:
        return "\n".join(filter(None, path.values()))

    for raw in blocks:
        block = Block(clean(raw.text), raw.page, raw.level, clean(raw.label))
        if not block.text and not block.level:
            continue
        opens_body = not block.level or block.label not in ("", block.text)
        turned_page = bool(section) and section[-1].page != block.page
        if entries >= CONTENTS_ENTRIES and (turned_page or (block.level and opens_body)):
            yield "", section
            path, section, entries = {}, [], 0
        elif block.level and (has_body or turned_page):
            yield heading(), section
            section, has_body = [], False
        if block.level:
            entries += bool(section) and section[-1].level >= block.level
            path = {level: name for level, name in path.items() if level < block.level}
            path[block.level] = " ".join((block.label or block.text).split())[:MAX_HEADING_CHARS]
        section += [block] if block.text else []
        if opens_body:
            has_body, entries = True, 0
    yield heading() if entries < CONTENTS_ENTRIES else "", section


def _split(text: str) -> Iterator[str]:
    """As few parts as fit, of about one size, so that no stub is left at the end."""
    left = len(text.encode())
    part, size = "", 0
    for unit in _units(text):
        length = len(unit.encode())
        share = left / math.ceil(left / MAX_BYTES)
        if size and (size + length > MAX_BYTES or size + length / 2 > share):
            if part.strip():
                yield part.strip()
            left -= size
            part, size = "", 0
        part += unit
        size += length
    if part.strip():
        yield part.strip()


def _units(text: str, depth: int = 0) -> Iterator[str]:
    if len(text.encode()) <= MAX_BYTES:
        yield text
        return
    for unit in _CUTS[depth].split(text):
        if unit:
            yield from _units(unit, depth + 1)
