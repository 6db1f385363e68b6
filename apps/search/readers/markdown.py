from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from apps.search.chunking import Block
from apps.search.readers.html import read_html
from apps.search.readers.plain import decode


def read(path: Path) -> Iterator[Block]:
    return read_html(MarkdownIt("commonmark", {"breaks": True}).enable("table").render(decode(path)))
