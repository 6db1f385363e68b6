import io
import zipfile
from decimal import Decimal as D
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook

from apps.common.errors import UserError
from apps.tables import data
from apps.tables.session import session
from apps.tables.writing.export import export

ROWS = [
    {
        "=name": "=1+1",
        "id": 12345678901234567890,
        "code": "007",
        "amount": D("-1234.50"),
        "day": "2026-01-31",
        "ok": True,
    },
    {
        "=name": '똠양꿍 한 그릇 <b>&\r\n"\x07_x0041_',
        "id": 5,
        "code": "'-",
        "amount": None,
        "day": "1899-01-01",
        "ok": False,
    },
    {"=name": "@x", "id": None, "code": "+82", "amount": D("12345678901234567.89"), "day": None, "ok": None},
]


@pytest.fixture
def write(files):
    async def write(chosen, encoding="utf-8-sig", **sheets):
        sheets = sheets or {"data": await data.from_rows(files, ROWS)}
        async with session(files) as work:
            opened = {name: await work.open(table) for name, table in sheets.items()}
            file = await export(work, opened, "결과", chosen, encoding)
        return (await files.path(file)).read_bytes()

    return write


@pytest.mark.parametrize(
    ("chosen", "encoding"), [("csv", "utf-8-sig"), ("csv", "cp949"), ("xlsx", ""), ("parquet", "")]
)
async def test_what_is_written_is_read_back_the_same(write, read, chosen, encoding):
    result = await read(await write(chosen, encoding))

    assert [dict(zip(result.names, row, strict=True)) for row in result.rows] == ROWS


async def test_columns_of_like_types_keep_their_own_places_in_a_workbook(write, read, files):
    sql = "select 1.001::decimal(38, 3) as cell, 'x' as n, 1.00001 as a, 2.002::decimal(38, 3) as b, 0.1::float as c"
    table = await data.query(files, sql + ", 0.1::double as d, 'y' as e", {})

    result = await read(await write("xlsx", data=table))

    assert result.rows == [[D("1.001"), "x", D("1.00001"), D("2.002"), D("0.1"), D("0.1"), "y"]]


async def test_csv_opens_in_excel_and_its_text_is_no_formula(write):
    content = await write("csv")

    assert content.startswith("\ufeff'=name,id,code,amount,day,ok\r\n'=1+1,12345678901234567890,007,-1234.50,".encode())


async def test_a_character_that_cp949_lacks_is_an_error(write, files):
    with pytest.raises(UserError, match="Line 3 holds “😀”"):
        await write("csv", "cp949", data=await data.from_rows(files, [{"a": "가"}, {"a": "😀"}]))


async def test_a_workbook_has_real_numbers_and_dates_but_long_numbers_and_formulas_as_text(write, files):
    content = await write(
        "xlsx", **{"a/b": await data.from_rows(files, ROWS), "빈 표": await data.from_rows(files, [], "x")}
    )

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    first = book.get_sheet_by_name("a_b", load_merged_cells=False).to_python()[1]
    assert book.sheet_names == ["a_b", "빈 표"]
    assert [*first[:4], first[4].isoformat()] == ["=1+1", "12345678901234567890", "007", -1234.5, "2026-01-31"]
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert not any(ElementTree.fromstring(archive.read(name)).findall(".//{*}f") for name in archive.namelist())


@pytest.mark.parametrize(
    ("sql", "message"), [("from range(1048576)", "1,048,576 rows"), ("select repeat('a', 40000)", "32,767")]
)
async def test_more_than_a_sheet_holds_is_an_error(write, files, sql, message):
    with pytest.raises(UserError, match=message):
        await write("xlsx", data=await data.query(files, sql, {}))
