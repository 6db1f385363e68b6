import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from marks import Marks, Merge, Padded, padding_of

_CHUNK = 2**22
_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)""")
_UNCALCULATED = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class XlsxMarks(Marks):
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
        found = _UNCALCULATED.search(next(self._chunks(), b""))
        return found[1].decode() if found else None

    def merges(self) -> list[Merge]:
        """To find them, the library would parse the whole sheet a second time."""
        found = (_MERGE.findall(chunk) for chunk in self._chunks() if b"mergeCell " in chunk)
        return [(_place(*ends[:2]), _place(*ends[2:])) for some in found for ends in some]

    def padded_cells(self) -> Padded:
        if "xl/styles.xml" not in self.archive.namelist():
            return {}
        styles = self._xml("xl/styles.xml")
        codes = {
            each.get("numFmtId"): padding_of(each.get("formatCode", "")) for each in styles.iterfind("{*}numFmts/*")
        }
        formats = [codes.get(each.get("numFmtId")) or "" for each in styles.iterfind("{*}cellXfs/*")]
        wanted = "|".join(str(index) for index, code in enumerate(formats) if code)
        cells: Padded = {}
        for chunk in self._chunks() if wanted else ():
            for letters, digits, style in re.findall(rf'<c r="([A-Z]+)(\d+)"[^>]* s="({wanted})"'.encode(), chunk):
                row, column = _place(letters, digits)
                cells.setdefault(row, {})[column] = formats[int(style)]
        return cells

    def _chunks(self) -> Iterator[bytes]:
        rest = b""
        with self.archive.open(self.member) as sheet:
            while chunk := sheet.read(_CHUNK):
                whole, _, rest = (rest + chunk).rpartition(b"row>")
                yield whole
        yield rest


def _place(letters: bytes, digits: bytes) -> tuple[int, int]:
    return int(digits) - 1, sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1
