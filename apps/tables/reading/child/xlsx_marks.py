"""What an xlsx sheet says and the workbook library does not pass on."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

_CHUNK = 2**22
_PADDED = re.compile(r"0[0 -]*0")
_UNCALCULATED = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class SheetMarks:
    def __init__(self, workbook: str, sheet: str) -> None:
        self.archive = zipfile.ZipFile(workbook)
        entry = next(each for each in self._xml("xl/workbook.xml").iterfind(".//{*}sheet") if each.get("name") == sheet)
        link = next(value for key, value in entry.attrib.items() if key.endswith("}id"))
        target = next(
            each.attrib["Target"] for each in self._xml("xl/_rels/workbook.xml.rels") if each.get("Id") == link
        )
        self.member = self.archive.getinfo(target[1:] if target.startswith("/") else f"xl/{target}")

    def _xml(self, member: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.archive.read(member))

    def uncalculated(self) -> str | None:
        """An early cell with a formula and no result, as in a workbook that a program wrote and nobody has opened."""
        found = _UNCALCULATED.search(next(self._chunks(), b""))
        return found[1].decode() if found else None

    def has_merges(self) -> bool:
        return any(b"mergeCell" in chunk for chunk in self._chunks())

    def padded_cells(self) -> dict[int, dict[int, str]]:
        """By row and column, the formats such as 00000 that show a number as a code with leading zeros."""
        styles = self._xml("xl/styles.xml")
        codes = {
            each.get("numFmtId"): re.sub(r'[\\"]|;.*', "", each.get("formatCode", ""))
            for each in styles.iterfind("{*}numFmts/*")
        }
        formats = [codes.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/*")]
        wanted = "|".join(str(index) for index, code in enumerate(formats) if _PADDED.fullmatch(code))
        cells: dict[int, dict[int, str]] = {}
        for chunk in self._chunks() if wanted else ():
            for letters, row, style in re.findall(rf'<c r="([A-Z]+)(\d+)"[^>]* s="({wanted})"'.encode(), chunk):
                column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
                cells.setdefault(int(row) - 1, {})[column - 1] = formats[int(style)]
        return cells

    def _chunks(self) -> Iterator[bytes]:
        rest = b""
        with self.archive.open(self.member) as sheet:
            while chunk := sheet.read(_CHUNK):
                whole, _, rest = (rest + chunk).rpartition(b"row>")
                yield whole
        yield rest


def pad(digits: str, code: str) -> str:
    """The number as the format shows it: 1234 under 000-000 is 001-234."""
    places = code.count("0")
    digits = digits.zfill(places)
    last = iter(digits[-places:])
    return digits[:-places] + "".join(next(last) if mark == "0" else mark for mark in code)
