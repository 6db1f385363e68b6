from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pptx
from pptx.shapes.group import GroupShape

from apps.search.chunking import Block
from apps.search.readers.archives import open_archive, table_text


def read(path: Path) -> Iterator[Block]:
    """Each slide is a page and a section, with its speaker's notes."""
    open_archive(path).close()
    for number, slide in enumerate(pptx.Presentation(str(path)).slides, 1):
        title = slide.shapes.title
        texts = [*_texts(shape for shape in slide.shapes if shape != title)]
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            texts.append(notes.text)
        yield Block(title.text.replace("\v", " ") if title is not None else "", number, level=1)
        yield from (Block(text.replace("\v", "\n"), number) for text in texts)


def _texts(shapes: Any) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _texts(shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            yield table_text((cell.text for cell in row.cells) for row in shape.table.rows)
