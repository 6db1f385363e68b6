from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pptx
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from apps.search.chunking import Block
from apps.search.readers.archives import open_archive, table_text

_PARAGRAPH, _TEXT, _BREAK = qn("a:p"), qn("a:t"), qn("a:br")

Place = tuple[int, int]


def read(path: Path) -> Iterator[Block]:
    """Each slide is a page and a section, with its speaker's notes."""
    open_archive(path).close()
    layouts: dict[Any, dict[int, Place]] = {}  # the library would search the layout anew for each placeholder
    for number, slide in enumerate(pptx.Presentation(str(path)).slides, 1):
        if (layout := slide.slide_layout).part not in layouts:
            layouts[layout.part] = {
                shape.placeholder_format.idx: (shape.top or 0, shape.left or 0) for shape in layout.placeholders
            }
        shapes = [(shape, _placeholder(shape)) for shape in slide.shapes]
        title = next((shape for shape, placeholder in shapes if placeholder == 0), None)
        texts = [*_texts([each for each in shapes if each[0] is not title], layouts[layout.part])]
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder):
            texts.append(_text(notes))
        yield Block(_text(title).replace("\n", " ") if title is not None else "", number, level=1)
        yield from (Block(text, number) for text in texts)


def _placeholder(shape: Any) -> int | None:
    mark = shape.element.find(f"*/{qn('p:nvPr')}/{qn('p:ph')}")
    return None if mark is None else int(mark.get("idx", 0))


def _texts(shapes: list[tuple[Any, int | None]], inherited: dict[int, Place]) -> Iterator[str]:
    def place(entry: tuple[Any, int | None]) -> Place:
        shape, placeholder = entry
        if shape.element.y is None and placeholder is not None:
            return inherited.get(placeholder, (0, 0))
        return shape.element.y or 0, shape.element.x or 0

    for shape, _ in sorted(shapes, key=place):
        if isinstance(shape, GroupShape):
            yield from _texts([(inner, None) for inner in shape.shapes], inherited)
        elif getattr(shape, "has_table", False):
            yield table_text((cell.text for cell in row.cells) for row in shape.table.rows)
        else:
            yield _text(shape)


def _text(shape: Any) -> str:
    marks = shape.element.iter(_PARAGRAPH, _TEXT, _BREAK)
    return "".join((mark.text or "") if mark.tag == _TEXT else "\n" for mark in marks).strip()
