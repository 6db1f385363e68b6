"""Workbooks, JSON, Parquet and HTML, and files that must be refused."""

import datetime
import io
import zipfile
from decimal import Decimal as D
from pathlib import Path

import pytest
import xlsxwriter

from apps.common.errors import UserError


def workbook(**sheets):
    """Each sheet is a list of rows, or a function of the sheet and the workbook."""
    book = xlsxwriter.Workbook(out := io.BytesIO(), {"default_date_format": "yyyy-mm-dd"})
    for name, content in sheets.items():
        sheet = book.add_worksheet(name)
        if callable(content):
            content(sheet, book)
        else:
            for number, row in enumerate(content):
                sheet.write_row(number, 0, row)
    book.close()
    return out.getvalue()


def edited(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(out := io.BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return out.getvalue()


async def test_cells_keep_the_digits_that_excel_shows(read):
    rows = [
        ["amount", "id", "code", "day", "rate"],
        [2345678.91, 1234567890123456, "007", datetime.date(2026, 1, 31), 1.234],
        [0.1 + 0.7, 2, "008", "2026년 2월 1일", 100],
        [0.0000001, 3, 9, None, "-"],
    ]

    result = await read(workbook(data=rows), "misnamed.csv")

    assert [str(cell) for cell in result.rows[0]] == ["2345678.91", "1234567890123456", "007", "2026-01-31", "1.234"]
    assert result.rows[1:] == [[D("0.8"), 2, "008", "2026-02-01", 100], [D("1e-7"), 3, "9", None, None]]


async def test_titles_merged_cells_and_zero_padded_codes(read):
    def fill(sheet, book):
        sheet.merge_range("B2:E2", "2026년 판매 현황")
        sheet.merge_range("B4:B5", "지역")
        sheet.merge_range("C4:C5", "우편번호")
        sheet.merge_range("D4:E4", "판매")
        sheet.write_row("D5", ["수량", "금액"])
        sheet.merge_range("B6:B7", "서울")
        sheet.write_column("C6", [3045, 12345], book.add_format({"num_format": "00000"}))
        sheet.write_column("D6", [1, 2])
        sheet.write_column("E6", [10, 20])

    result = await read(workbook(data=fill))

    assert result.names == ["지역", "우편번호", "판매 수량", "판매 금액"]
    assert result.rows == [["서울", "03045", 1, 10], ["서울", "12345", 2, 20]]


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
async def test_a_sheet_reads_the_same_in_each_format_that_libreoffice_saves(read, ending):
    result = await read((Path(__file__).parent / f"saved/sales.{ending}").read_bytes())

    assert [row[:7] for row in result.rows] == [
        ["서울", "03045", "2026-01-13", "2026-01-13T14:05:09", D("1200.5"), D("0.125"), D("150.0625")],
        ["서울", "12345", "2026-01-14", "2026-01-14T14:05:09", D("-30.25"), D("0.5"), D("-15.125")],
        ["부산", "48058", "2026-01-15", "2026-01-15T14:05:09", D("2345678.91"), D("0.07"), D("164197.5237")],
    ]


async def test_the_first_sheet_with_a_table_is_read_unless_another_is_named(read):
    content = workbook(Cover=[["Report"]], March=[["a", "b"], [1, 2]], April=[["a", "b"], [3, 4]])

    result = await read(content)

    assert (result.reading.sheet, result.rows) == ("March", [[1, 2]])
    assert "April" in result.notes
    assert (await read(content, sheet="april")).rows == [[3, 4]]
    with pytest.raises(UserError, match="March"):
        await read(content, sheet="May")


@pytest.mark.parametrize(
    "content",
    [
        '[{"id": "007", "amount": 12345678901234567.89, "at": {"city": "서울"}}, {"id": "8", "amount": NaN}]',
        '{"id": "007", "amount": 12345678901234567.89, "at": {"city": "서울"}}\n\n{"id": "8", "amount": null}\n',
        '{"page": 1, "body": {"items": [{"id": "007", "amount": "12,345,678,901,234,567.89", "at.city": "서울"}, '
        '{"id": "8", "amount": "-"}]}}',
        '[["id", "amount", "at.city"], ["007", 12345678901234567.89, "서울"], ["8"]]',
        "<html><table><tr><td>Statement</table><table><tr><th>id<th>amount<th>at.city"
        "<tr><td>007<td>12,345,678,901,234,567.89<td><b>서울</b>&nbsp;<tr><td>8<td colspan=2></table>",
    ],
    ids=["list", "lines", "wrapped", "arrays", "html"],
)
async def test_other_text_formats_keep_every_digit(read, content):
    result = await read(content, "export.xls")

    assert result.names == ["id", "amount", "at.city"]
    assert result.rows == [["007", D("12345678901234567.89"), "서울"], ["8", None, None]]


def zip_bomb():
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**27)
    return out.getvalue()


def far_apart(sheet, book):
    sheet.write("A1", "a")
    sheet.write("XFD1048576", "b")


def formula_never_calculated():
    return edited(workbook(data=[["a", "b"], [1, "=A2*2"]]), b"</f><v>0</v>", b"</f><v></v>")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (zip_bomb, "too large"),
        (lambda: workbook(data=far_apart), "too large|16,384 columns"),
        (lambda: ",".join(map(str, range(50_000))), "50,000 columns"),
        (lambda: "a" * 3_000_000, "longer than"),
        (lambda: workbook(data=[["a"], [1]])[:-200], "damaged"),
        (lambda: edited(workbook(data=[["a"], [1]]), b"</sheetData>", b"<"), "damaged"),
        (formula_never_calculated, "B2 has a formula"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (lambda: b"PAR1\x15" + bytes(100) + b"PAR1", "damaged"),
        (lambda: b"%PDF-1.7", "not a table file"),
        (lambda: bytes(range(256)) * 9, "not a table file|not .* text"),
        (lambda: '[{"a": 1},\n{"a": }]', "line 2"),
        (lambda: "[" * 100_000, "not valid JSON"),
        (lambda: "", "empty"),
        (lambda: workbook(data=[]), "empty"),
    ],
)
async def test_a_bad_file_is_refused_with_its_cause_and_the_next_is_read(read, make, message):
    with pytest.raises(UserError, match=message):
        await read(make())

    assert (await read("a\n1\n")).rows == [[1]]
