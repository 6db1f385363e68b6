"""What DOCX, PPTX and HWPX have in common: a zip of XML, with tables in it."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

from apps.search.readers import encrypted, too_large

MAX_XML_BYTES = 2**28
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Office wraps what it encrypts in one
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def open_archive(path: Path) -> zipfile.ZipFile:
    with path.open("rb") as file:
        if file.read(4) == _COMPOUND_FILE and _ENCRYPTED_STREAM in file.read():
            raise encrypted()
    archive = zipfile.ZipFile(path)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise encrypted()
    if sum(member.file_size for member in archive.infolist() if member.filename.endswith(".xml")) > MAX_XML_BYTES:
        raise too_large()
    return archive


def table_text(rows: Iterable[Iterable[str]]) -> str:
    lines = (" | ".join(" ".join(cell.split()) for cell in row) for row in rows)
    return "\n".join(line for line in lines if line.strip(" |"))
