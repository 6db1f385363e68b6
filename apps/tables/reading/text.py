"""A text file, as UTF-8."""

import codecs
from pathlib import Path

from apps.common.encodings import encoding_of
from apps.tables.reading.options import Reading, unreadable
from apps.tables.sandbox import Sandbox

_CHUNK = 2**20
_SAMPLE = 2**16


def as_utf8(box: Sandbox, path: Path, encoding: str, reading: Reading) -> Path:
    try:
        name = codecs.lookup(encoding or encoding_of(_sample(path)) or "utf-8").name
        b"a".decode(name, "ignore")
    except LookupError as error:
        raise unreadable(
            f"“{encoding}” is not an encoding. Try utf-8 or cp949.",
            f"“{encoding}”은(는) 인코딩 이름이 아닙니다. utf-8이나 cp949를 써 보세요.",
            "encoding",
        ) from error
    reading.encoding = name = {"ascii": "utf-8", "utf-8-sig": "utf-8", "euc_kr": "cp949"}.get(name, name)
    if not encoding and not name.startswith(("utf", "cp949")):
        reading.note(
            f"Read as {name}. If the letters look wrong, set “Encoding”.",
            f"{name} 인코딩으로 읽었습니다. 글자가 깨져 보이면 “인코딩”을 지정하세요.",
        )
    if name == "utf-8":
        return path
    target, decoder, line = box.new_path(), codecs.getincrementaldecoder(name)(), 1
    with path.open("rb") as source, target.open("wb") as out:
        try:
            while chunk := source.read(_CHUNK):
                box.check()
                out.write(decoder.decode(chunk).encode())
                line += chunk.count(b"\n")
            decoder.decode(b"", final=True)
        except UnicodeError as error:
            line += chunk[: getattr(error, "start", 0)].count(b"\n")
            raise wrong_encoding(name, line) from error
    return target


def wrong_encoding(name: str, line: int) -> Exception:
    return unreadable(
        f"Near line {line:,} the file is not {name} text. Set “Encoding” (encoding), or save it again as UTF-8.",
        f"{line:,}번째 줄 부근이 {name} 텍스트가 아닙니다. “인코딩”(encoding)을 지정하거나 UTF-8로 다시 저장하세요.",
        "encoding",
    )


def _sample(path: Path) -> bytes:
    """The start of the file and, if that is all ASCII, the first stretch that is not."""
    with path.open("rb") as file:
        stretches = iter(lambda: file.read(_SAMPLE) + file.readline(_SAMPLE), b"")
        start = next(stretches, b"")
        if not start.isascii() or b"\0" in start:
            return start
        return start + next((each for each in stretches if not each.isascii()), b"")
