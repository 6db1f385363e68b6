"""An xlsx package around the rows of its tables."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any

from apps.tables.writing.workbook_charts import add_chart_sheet

HEADER, DATE, DATETIME, INTEGER, CENTS = range(1, 6)  # positions in cellXfs

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_STYLES = (
    f'{_XML}<styleSheet {_MAIN}><numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/>'
    '<numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>'
    '<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs><cellXfs count="6">'
    + "".join(
        f'<xf numFmtId="{number}" fontId="{font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" '
        'applyFont="1"/>'
        for number, font in ((0, 0), (0, 1), (164, 0), (165, 0), (1, 0), (4, 0))
    )
    + '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
SHEET_END = "</sheetData></worksheet>"


def sheet_start(widths: Sequence[int]) -> str:
    columns = "".join(
        f'<col min="{n}" max="{n}" width="{width}" customWidth="1"/>' for n, width in enumerate(widths, 1)
    )
    return (
        f'{_XML}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{columns}</cols><sheetData>"
    )


def package(names: Sequence[str], charts: Sequence[Mapping[str, Any]]) -> dict[str, bytes]:
    """Every member but the tables' sheets. Those come first in `names`, and then one for each chart."""
    import xlsxwriter

    made, tables = io.BytesIO(), len(names) - len(charts)
    with xlsxwriter.Workbook(made, {"in_memory": True}) as book:
        for name in names[:tables]:
            book.add_worksheet(name)
        for name, chart in zip(names[tables:], charts, strict=True):
            add_chart_sheet(book, name, chart)
    blank = {f"xl/worksheets/sheet{number + 1}.xml" for number in range(tables)}
    with zipfile.ZipFile(made) as archive:
        members = {member: archive.read(member) for member in archive.namelist() if member not in blank}
    return members | {"xl/styles.xml": _STYLES.encode()}
