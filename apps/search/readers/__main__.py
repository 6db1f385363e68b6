"""Reads a list of sources, as JSON, from standard input, and prints a line of JSON for each as it is done."""

import resource
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from apps.common import exact_json
from apps.common.errors import UserError
from apps.search import analyser
from apps.search.chunking import Block, Piece, cut
from apps.search.processes import die_with_parent
from apps.search.readers import corrupt, format_of, too_large
from apps.search.readers.plain import read_text

MAX_MEMORY_BYTES = 4 * 2**30
MAX_PASSAGES = 200_000


def read_source(source: dict[str, Any]) -> dict[str, Any]:
    """A source has a file's `path` and `file_name`, or `text` and a `title`, or `rows` of text and metadata."""
    blocks: list[Block] = []
    if "rows" in source:
        passages = [
            _passage(piece) | {"row": number, "metadata": row["metadata"]}
            for number, row in enumerate(source["rows"], 1)
            for piece in cut([Block(row["text"])])
        ]
    else:
        if "path" in source:
            reader = import_module(f"apps.search.readers.{format_of(source['file_name'])}")
            blocks = list(reader.read(Path(source["path"])))
        else:
            blocks = [Block(source.get("title", ""), level=1), *read_text(source["text"])]
        passages = [_passage(piece) for piece in cut(blocks)]
    if len(passages) > MAX_PASSAGES:
        raise too_large()
    if not passages and "rows" not in source:
        raise UserError("The document holds no text.", ko="문서에 텍스트가 없습니다.", code="document.empty")
    return {"passages": passages, "scanned_pages": [block.page for block in blocks if block.is_picture]}


def _passage(piece: Piece) -> dict[str, Any]:
    length = len(analyser.terms(piece.indexed_text))
    return {"text": piece.text, "page": piece.page, "heading": piece.heading, "length": length}


def outcome(source: dict[str, Any]) -> dict[str, Any]:
    try:
        return read_source(source)
    except UserError as error:
        return {"error": error.as_dict()}
    except MemoryError:
        return {"error": too_large().as_dict()}
    except Exception as error:  # each library has its own ways to refuse a file
        print(f"A document could not be read: {error!r}"[:300], file=sys.stderr)
        return {"error": corrupt().as_dict()}


if __name__ == "__main__":
    die_with_parent()
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    for given in exact_json.loads(sys.stdin.buffer.read()):
        sys.stdout.buffer.write(exact_json.dump_bytes(outcome(given)) + b"\n")
        sys.stdout.buffer.flush()
