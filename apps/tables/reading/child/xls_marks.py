import io

import xlrd
from marks import Marks, Padded, padding_of


class XlsMarks(Marks):
    def __init__(self, workbook: str, sheet: str) -> None:
        self.workbook, self.sheet = workbook, sheet

    def padded_cells(self) -> Padded:
        try:
            book = xlrd.open_workbook(self.workbook, io.StringIO(), formatting_info=True, on_demand=True)
        except Exception:  # it raises all sorts on files that programs wrote, whose values can still be read
            return {}
        codes = {key: padding_of(each.format_str or "") for key, each in book.format_map.items()}
        styles = {style.xf_index: code for style in book.xf_list if (code := codes.get(style.format_key))}
        cells: Padded = {}
        for number, row in enumerate(book.sheet_by_name(self.sheet).get_rows() if styles else ()):
            if found := {column: styles[cell.xf_index] for column, cell in enumerate(row) if cell.xf_index in styles}:
                cells[number] = found
        return cells
