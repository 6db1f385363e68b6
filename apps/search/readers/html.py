from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree
from lxml.html.defs import block_tags

from apps.search.chunking import Block
from apps.search.readers.archives import table_text
from apps.search.readers.plain import decode, paragraph

_LEFT_OUT = ("script", "style", "template", "noscript", "nav", "svg", "head", "select")
_BLOCKS = block_tags - {"ins", "del"} | {"article", "aside", "section", "main", "header", "footer", "figure", "summary"}
_HEADINGS = [f"h{level}" for level in range(1, 7)]
_END = Block("")
_LINE_BREAK = "\0"  # which parsed text never holds


def read(path: Path) -> Iterator[Block]:
    return read_html(decode(path))


def read_html(text: str) -> Iterator[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser)
    if root is None:
        return
    yield Block(root.findtext("head/title") or "", level=1)
    running: list[str] = []
    for part in _parts(root, []):
        if isinstance(part, str):
            running.append(part)
            continue
        lines = "".join(running).split(_LINE_BREAK)
        if text := "\n".join(" ".join(line.split()) for line in lines).strip():
            yield paragraph(text)
        running.clear()
        if part is not _END:
            yield part


def _parts(parent: Any, parts: list[str | Block]) -> list[str | Block]:
    """Add its running text as strings, with a block wherever a paragraph ends."""
    parts.append(parent.text or "")
    for element in parent:
        tag = element.tag
        if tag in _LEFT_OUT:
            pass
        elif tag in _HEADINGS:
            parts.append(Block(_flat(element), level=_HEADINGS.index(tag) + 2))
        elif tag == "pre":
            parts.append(Block("".join(element.itertext())))
        elif tag == "tr" and next(element.iter("table", *_HEADINGS), None) is None:  # not a page's layout
            parts.append(Block(table_text([(_flat(cell) for cell in element if cell.tag not in _LEFT_OUT)])))
        elif tag == "br":
            parts.append(_LINE_BREAK)
        elif tag in _BLOCKS or tag == "body":
            parts.append(_END)
            _parts(element, parts).append(_END)
        else:
            _parts(element, parts)
        parts.append(element.tail or "")
    return parts


def _flat(element: Any) -> str:
    text = "".join(part if isinstance(part, str) else f" {part.text} " for part in _parts(element, []))
    return " ".join(text.replace(_LINE_BREAK, " ").split())
