import re
import zipfile
from itertools import chain, pairwise
from xml.etree import ElementTree

from marks import Marks, Merge, Padded

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value"
_SIGNS = re.compile(rb'number-rows-spanned="(?!1")|<text:p>0[\d -]*\d<')


class OdsMarks(Marks):
    """A cell holds its text as it is shown, so no format needs reading."""

    def __init__(self, workbook: str, sheet: str) -> None:
        self._padded: Padded = {}
        self._merges: list[Merge] = []
        archive = zipfile.ZipFile(workbook)
        content = archive.open("content.xml")
        chunks = chain(iter(lambda: content.read(2**22), b""), [b""])
        if not any(_SIGNS.search(chunk + following[:64]) for chunk, following in pairwise(chunks)):
            return
        current, row = None, 0
        for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                current = element.get(f"{_TABLE}name")
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                if current == sheet:
                    self._note(element, range(row, row := row + _count(element, "rows-repeated")))
                element.clear()

    def _note(self, cells: ElementTree.Element, rows: range) -> None:
        column = 0
        for cell in cells:
            columns, shown = (
                range(column, column := column + _count(cell, "columns-repeated")),
                "".join(cell.itertext()),
            )
            if (height := _count(cell, "rows-spanned")) > 1:
                self._merges.append(((rows[0], columns[0]), (rows[0] + height - 1, columns[0])))
            for row in rows if cell.get(_VALUE) and re.fullmatch(r"0[\d -]*\d", shown) else ():
                self._padded.setdefault(row, {}).update(dict.fromkeys(columns, re.sub(r"\d", "0", shown)))

    def padded_cells(self) -> Padded:
        return self._padded

    def merges(self) -> list[Merge]:
        return self._merges


def _count(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))
