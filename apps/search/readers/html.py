import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lxml.html
from lxml.html.defs import block_tags

from apps.search.chunking import Block
from apps.search.readers.archives import table_text
from apps.search.readers.plain import decode, paragraph

_LEFT_OUT = ("script", "style", "template", "noscript", "nav", "svg", "head", "select")
_BLOCKS = block_tags - {"ins", "del"} | {"article", "aside", "section", "main", "header", "footer", "figure", "summary"}
_HEADINGS = [f"h{level}" for level in range(1, 7)]


def read(path: Path) -> Iterator[Block]:
    return read_html(decode(path))


def read_html(text: str) -> Iterator[Block]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = lxml.etree.fromstring(text.encode(), parser)
    if root is None:
        return
    yield Block(root.findtext("head/title") or "", level=1)
    for element in list(root.iter(*_LEFT_OUT)):
        element.drop_tree()
    line = ""
    for part in _parts(root):
        if isinstance(part, str):
            line += part
        else:
            yield from (paragraph(re.sub(r" *\n *", "\n", re.sub(" +", " ", line))), part)
            line = ""


def _parts(parent: Any) -> Iterator[str | Block]:
    """Running text as strings, with a block (perhaps empty) wherever a paragraph ends."""
    yield re.sub(r"\s+", " ", parent.text or "")
    for element in parent:
        if element.tag in _HEADINGS:
            yield Block(_flat(element), level=_HEADINGS.index(element.tag) + 2)
        elif element.tag == "pre":
            yield Block(element.text_content())
        elif element.tag == "tr" and next(element.iter("table", *_HEADINGS), None) is None:  # not a page's layout
            yield Block(table_text([map(_flat, element)]))
        elif element.tag == "br":
            yield "\n"
        elif element.tag in _BLOCKS or element.tag == "body":
            yield Block("")
            yield from _parts(element)
            yield Block("")
        else:
            yield from _parts(element)
        yield re.sub(r"\s+", " ", element.tail or "")


def _flat(element: Any) -> str:
    return " ".join("".join(part if isinstance(part, str) else f" {part.text} " for part in _parts(element)).split())
