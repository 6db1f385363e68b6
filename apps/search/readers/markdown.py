import html
import re
from collections.abc import Iterator
from pathlib import Path

from lxml.html.defs import tags
from markdown_it import MarkdownIt

from apps.search.chunking import Block
from apps.search.readers.html import read_html
from apps.search.readers.plain import decode

_TAG = re.compile(r"</?([A-Za-z][\w-]*)[^<>]*>")


def read(path: Path) -> Iterator[Block]:
    text = decode(path).replace("\xa0", " ").replace("\0", "")
    rendered = MarkdownIt("commonmark", {"breaks": True}).enable("table").render(text)
    # People write <name> for a placeholder, which as a tag would vanish.
    return read_html(_TAG.sub(lambda tag: tag[0] if tag[1].lower() in tags else html.escape(tag[0]), rendered))
