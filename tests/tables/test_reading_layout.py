"""Text files as people save them."""

import csv
import io
from decimal import Decimal as D

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.common.errors import UserError

HEADER = "지점,상품,수량,금액\n"
BODY = '서울,똠양꿍,3,"1,200.50"\n부산,김밥,12,30.25\n대구,"라면, 큰 것",5,7.00\n'
ROWS = [["서울", "똠양꿍", 3, D("1200.5")], ["부산", "김밥", 12, D("30.25")], ["대구", "라면, 큰 것", 5, 7]]

SAVED = {
    "clean": lambda body: HEADER + body,
    "cp949": lambda body: (HEADER + body).encode("cp949"),
    "utf-16": lambda body: (HEADER + body).encode("utf-16"),
    "bom": lambda body: (HEADER + body).encode("utf-8-sig"),
    "crlf": lambda body: (HEADER + body).replace("\n", "\r\n"),
    "old mac": lambda body: (HEADER + body).replace("\n", "\r"),
    "mixed line ends": lambda body: HEADER + body.replace("7.00\n", "7.00\r\n"),
    "title": lambda body: "3월 판매 현황\n,,,(단위: 원)\n\n" + HEADER + body,
    "export details": lambda body: "작성자,재무팀\n작성일,2026-03-04\n" + HEADER + body,
    "separator line": lambda body: "sep=,\n" + HEADER + body,
    "units": lambda body: HEADER + ",,개,원\n" + body,
    "no units": lambda body: HEADER + ",,,-\n" + body,
    "groups": lambda body: "구분,,판매,\n" + HEADER + body,
    "second names": lambda body: HEADER + "branch,product,qty,amount\n" + body,
    "empty rows": lambda body: HEADER + "\n" + body.replace("7.00\n", "7.00\n,,,\n \n"),
    "bare separators": lambda body: HEADER + body + ",,,\n , ,,\n",
    "empty columns": lambda body: "".join(f",{line},\n" for line in (HEADER + body).splitlines()),
    "spaces": lambda body: HEADER.replace(",", " , ") + body.replace(',"', ', "').replace('",', '" ,'),
    "footnotes": lambda body: HEADER + body + "\n※ 부가세 포함\n자료: 영업팀,,,\n",
    "repeated header": lambda body: HEADER + body.replace("30.25\n", "30.25\n" + HEADER, 1),
}


@pytest.mark.parametrize("times", [1, 2000], ids=["small", "large"])
@pytest.mark.parametrize("saved", SAVED)
async def test_a_file_as_people_save_it_gives_the_same_table_as_a_clean_one(read, saved, times):
    result = await read(SAVED[saved](BODY * times))

    assert result.names == ["지점", "상품", "수량", "금액"]
    assert result.rows == ROWS * times


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("서울", "cp949"),
        ("지점 잔액", "cp949"),
        ("남 여", "cp949"),
        ("März", "cp1252"),
        ("東京 売上", "cp932"),
        ("é", "utf-8"),
    ],
)
async def test_a_few_words_among_many_digits_tell_the_encoding(read, words, encoding):
    content = "id,name,amount\n" + "".join(f"{n},{words},{n * 7919}\n" for n in range(120))

    assert set((await read(content.encode(encoding))).column("name")) == {words}


async def test_the_encoding_is_told_and_found_however_late_it_shows(read):
    content = ("name,n\n" + "plain,1\n" * 200_000 + "똠방각하,2\n").encode("cp949")

    result = await read(content)

    assert (result.reading.encoding, result.rows[-1]) == ("cp949", ["똠방각하", 2])
    with pytest.raises(UserError, match="line 200,002") as raised:
        await read(content, encoding="utf-8")
    assert raised.value.field == "encoding"


@pytest.mark.parametrize(
    ("content", "names", "count"),
    [
        (
            "역,7시,,8시,\n,승차,하차,승차,하차\n시청,1,2,3,4\n종각,5,6,7,8",
            ["역", "7시 승차", "7시 하차", "8시 승차", "8시 하차"],
            2,
        ),
        (
            ",Sales,,Cost,\nRegion,2025,2026,2025,2026\nNorth,1,2,3,4\nSouth,5,6,7,8",
            ["Region", "Sales 2025", "Sales 2026", "Cost 2025", "Cost 2026"],
            2,
        ),
        (
            "구,인구,인구,인구\n구,내국인,내국인,외국인\n구,남,여,남\n중구,1,2,3\n동구,4,5,6",
            ["구", "인구 내국인 남", "인구 내국인 여", "인구 외국인 남"],
            2,
        ),
        ("country,2024,2025\nKR,51,52\nDE,83,84", ["country", "2024", "2025"], 2),
        ("a,A,a_2,\n1,2,3,4", ["a", "A_3", "a_2", "column_4"], 1),
        (",value\n0,1.5\n1,2.5", ["column_1", "value"], 2),
        ("Alice,30\nBob,25", ["column_1", "column_2"], 2),
        ("name,score\nAlice,absent\nBob,5\nCho,6\nDan,7", ["name", "score"], 4),
        ("name,score,note\nAlice,,\nBob,5,x\nCho,,", ["name", "score", "note"], 3),
        ("name,team\nAlice,\nBob,Ops", ["name", "team"], 2),
        ("comment\nGood, and cheap\nSlow\nFine", ["comment"], 3),
        ("amount\n1,5\n2,25", ["amount"], 2),
        ('title\tyear\n"Up" again\t2009\nHer\t2013', ["title", "year"], 2),
        ("a,b\n", ["a", "b"], 0),
        ("a,a,b\nx,unknown,z\ny,1,w\nq,2,e\nq,3,e", ["a", "a_2", "b"], 4),
        ("q1,q2\nTBD,TBD\n1,2\n3,4\n5,6", ["q1", "q2"], 4),
        ("note,n\n,pending\na,1\nb,2\nc,3", ["note", "n"], 4),
        ("지점,잔액\nbranch,balance\n서울,1\n부산,2", ["지점", "잔액"], 2),
        ("이름,점수\nAlice,absent\nBob,5\nCho,6\nDan,7", ["이름", "점수"], 4),
        ("Order,Day,Sum\nord_no,ord_dt,amt\n1,2026-01-02,3\n2,2026-01-03,4", ["Order", "Day", "Sum"], 2),
        ("item,n\nA,1\nB,2\nEnd of year sale,\nExported goods,", ["item", "n"], 4),
        ("의견,점수\n좋아요,5\n보통,\n느려요,2\n참고: 재구매,", ["의견", "점수"], 4),
        ("# id,name\n1,a\n2,b", ["# id", "name"], 2),
        ("name,n\nA,1\nB,2\n#3 special,", ["name", "n"], 3),
    ],
)
async def test_the_header_is_found_and_no_row_is_taken_for_it(read, content, names, count):
    result = await read(content)

    assert (result.names, len(result.rows)) == (names, count)


async def test_a_row_that_may_be_names_or_data_is_asked_about(read):
    content = "name,q1,q2\nAlice,absent,sick\nBob,5,6\nCho,7,8\nDan,1,2\n"

    with pytest.raises(UserError, match=r"Row 2 .*Header rows.* to 2 if"):
        await read(content)

    assert [len((await read(content, header_rows=count)).rows) for count in (1, 2)] == [4, 3]


async def test_the_header_can_be_set(read):
    result = await read("junk,junk\nname,1\nx,2\n", skip_rows=1, header_rows=1)

    assert (result.names, result.rows) == (["name", "1"], [["x", 2]])


@pytest.mark.parametrize("times", [1, 2000])
@pytest.mark.parametrize("order", ["{total}{body}", "{body}{total}"])
async def test_a_total_row_is_not_counted_twice(read, order, times):
    content = HEADER + order.format(body=BODY * times, total=f"합 계,,{20 * times},{D('1237.75') * times}\n")

    result = await read(content)

    assert result.rows == ROWS * times
    assert "Left out the total row" in result.notes
    assert len((await read(content, keep_totals=True)).rows) == 3 * times + 1


@pytest.mark.parametrize(
    "content",
    [
        "company,sales\nShell,5\nEni,7\nTotal,9\n",
        "no,company,sales\n1,Shell,5\n2,Eni,7\n3,Total,9\n",
        "item,n\nA,1\nB,2\n소계,3\nC,4\nD,5\n소계,8\n",
        "item,n\nA,3\nColgate Total,3\n",
    ],
)
async def test_a_row_that_is_only_named_total_stays(read, content):
    assert len((await read(content)).rows) == content.count("\n") - 1


@pytest.mark.parametrize("times", [1, 2000])
@pytest.mark.parametrize(
    ("group", "end"),
    [
        ("{body}소 계,,{n},{sum}\n", ""),
        ("서울,소계,{n},{sum}\n{body}", ""),
        ("{body}East Total,,{n},{sum}\n", "Grand Total"),
    ],
)
async def test_subtotal_rows_are_not_counted_twice(read, group, end, times):
    groups = "".join(group.format(body=BODY * size, n=20 * size, sum=D("1237.75") * size) for size in (times, 1))
    content = HEADER + groups + (end and f"{end},,{20 * (times + 1)},{D('1237.75') * (times + 1)}\n")

    assert (await read(content)).rows == ROWS * (times + 1)
    assert len((await read(content, keep_totals=True)).rows) == content.count("\n") - 1


@pytest.mark.parametrize("before", [1, 3000])
@pytest.mark.parametrize(
    ("line", "message"), [("광주,국수,2,1,200\n", "has 5 values"), ('광주,"국수,2,1\n', "quotation mark on line")]
)
async def test_a_broken_line_is_named_not_skipped(read, line, message, before):
    with pytest.raises(UserError, match=message) as raised:
        await read(HEADER + BODY * before + line + "서울,김밥,1,1\n" * 2000)

    assert f"{3 * before + 2:,}" in raised.value.message


@pytest.mark.parametrize("times", [1, 2000])
async def test_a_file_that_was_cut_off_is_refused(read, times):
    content = HEADER + BODY * times + "광주,국수,1"

    with pytest.raises(UserError, match=f"cut off: row {3 * times + 2:,}"):
        await read(content)

    assert (await read(content + "\n")).rows[-1] == ["광주", "국수", 1, None]


@settings(max_examples=30)
@given(
    texts=st.lists(st.text('ab가,;\t"\r\n|', min_size=1).map(lambda text: f"x{text}y"), min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    times=st.sampled_from([1, 3000]),
)
async def test_any_text_survives_quoting(read, texts, delimiter, quoting, times):
    rows = [[number, text, "z"] for number, text in enumerate(texts)] * times
    csv.writer(out := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows([["n", "text", "end"], *rows])

    assert (await read(out.getvalue())).rows == rows
