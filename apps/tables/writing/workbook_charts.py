"""A chart as a sheet of a workbook: its figures, beside a native Excel chart of them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from apps.common import exact_json

_EXCEL_TYPES = {"bar": "column", "line": "line", "scatter": "scatter", "pie": "pie"}


def is_chart(value: Any) -> bool:
    return isinstance(value, dict) and value.get("kind") == "chart"


def add_chart_sheet(book: Any, name: str, chart: Mapping[str, Any]) -> None:
    """`book` is an XlsxWriter workbook. No cell has a format, since its styles are replaced."""
    sheet, drawn = book.add_worksheet(name), book.add_chart({"type": _EXCEL_TYPES[chart["type"]]})
    series, last = chart["series"], len(chart["labels"])
    columns = [[chart["x"], *chart["labels"]], *([each["name"], *each["values"]] for each in series)]
    for column, cells in enumerate(columns):
        for row, cell in enumerate(cells):
            is_label = column == 0 and chart["type"] != "scatter"
            if isinstance(cell, int | Decimal) and not is_label:
                sheet.write_number(row, column, cell)
            elif cell is not None:
                sheet.write_string(row, column, cell if isinstance(cell, str) else exact_json.dumps(cell))
    sheet.set_column(0, len(series), 18)
    if not last:
        return
    for column in range(1, len(columns)):
        ranges = {"categories": [name, 1, 0, last, 0], "values": [name, 1, column, last, column]}
        drawn.add_series({"name": [name, 0, column], **ranges})
    if chart["title"]:
        # From a cell, since a title given as text is taken for a formula if it looks like one.
        sheet.write_string(0, len(columns) + 1, chart["title"])
    drawn.set_title({"name": [name, 0, len(columns) + 1]} if chart["title"] else {"none": True})
    drawn.set_legend({"position": "bottom"} if len(series) > 1 or chart["type"] == "pie" else {"none": True})
    drawn.set_size({"width": 900, "height": 460})
    sheet.insert_chart(1, len(columns) + 1, drawn)
