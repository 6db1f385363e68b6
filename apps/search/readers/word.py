import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from apps.search.chunking import Block
from apps.search.readers.archives import open_archive, table_text
from apps.search.readers.plain import paragraph

# Deleted and moved text of tracked changes, and the second copy that Word keeps of each text box.
_LEFT_OUT = (qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_MARKS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-", qn("w:p"): "\n"}
_PAGE_BREAK = qn("w:lastRenderedPageBreak")


def read(path: Path) -> Iterator[Block]:
    """Pages are known only if Word recorded where they broke when it last saved the file."""
    open_archive(path).close()
    document = docx.Document(str(path))
    levels = {style.style_id: _level(style.name or "") for style in document.styles}
    body = document.element.body
    for element in list(body.iter(*_LEFT_OUT)):
        element.getparent().remove(element)
    page = 1 if next(body.iter(_PAGE_BREAK), None) is not None else 0
    for element in _outermost(body, "w:p", "w:tbl"):
        is_table = element.tag == qn("w:tbl")
        for part in _outermost(element, "w:tr") if is_table else [element]:
            cells = list(_outermost(part, "w:tc")) if is_table else [part]
            # A row that runs over records the break in each of its cells.
            last_page = page + max((len(list(cell.iter(_PAGE_BREAK))) for cell in cells), default=0)
            first = next(part.iter(_PAGE_BREAK, qn("w:t")), None)
            on_page = page + (first is not None and first.tag == _PAGE_BREAK) or None
            if is_table:
                yield Block(table_text([map(_text, cells)]), on_page)
            elif level := levels.get(part.style):
                yield Block(_text(part), on_page, level)
            else:
                yield paragraph(_text(part), on_page)
            page = last_page
    for relation in document.part.rels.values():
        if relation.reltype.endswith(("/footnotes", "/endnotes")):
            yield Block(_text(parse_xml(relation.target_part.blob)))


def _level(style_name: str) -> int:
    heading = re.fullmatch(r"heading (\d)", style_name.lower())
    return int(heading[1]) + 1 if heading else int(style_name == "Title")


def _outermost(parent: Any, *tags: str) -> Iterator[Any]:
    """Looks through wrappers, such as content controls."""
    wanted = [qn(tag) for tag in tags]
    for child in parent:
        if child.tag in wanted:
            yield child
        else:
            yield from _outermost(child, *tags)


def _text(element: Any) -> str:
    return "".join(_MARKS.get(inner.tag) or inner.text or "" for inner in element.iter(qn("w:t"), *_MARKS)).strip()
