"""Types and values, wherever in the file the telling one appears."""

import datetime
from decimal import Decimal as D

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.common.errors import UserError


def column(*values, delimiter=","):
    return "".join(
        f'{key}{delimiter}"{value}"\n' for key, value in zip(["key", *"a" * len(values)], ["v", *values], strict=True)
    )


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        (["1,395", "953", "-12,000,000"], "integer", [1395, 953, -12000000]),
        (["0.10", "12345678901234567.89"], "decimal", [D("0.1"), D("12345678901234567.89")]),
        (["12345678901234567890123", "1"], "integer", [12345678901234567890123, 1]),
        (["1" * 40, "1"], "text", ["1" * 40, "1"]),
        (["150", "0150"], "text", ["150", "0150"]),
        (["+821012345678", "+821087654321"], "text", ["+821012345678", "+821087654321"]),
        (["192.168.100.200", "172.217.161.206"], "text", ["192.168.100.200", "172.217.161.206"]),
        (["1.250", "120"], "decimal", [D("1.25"), 120]),
        (["01/01/2026", "02/02/2026"], "date", ["2026-01-01", "2026-02-02"]),
        (["12E3", "7"], "text", ["12E3", "7"]),
        (["1.5E-7", "2e+3"], "decimal", [D("0.00000015"), 2000]),
        (["₩1,200", "-₩50", "₩ -"], "integer", [1200, -50, None]),
        (["1,200원", "50"], "integer", [1200, 50]),
        (["$1.50", "€2"], "text", ["$1.50", "€2"]),
        (["(1,200.50)", "30", "7-", "−2"], "decimal", [D("-1200.5"), 30, -7, -2]),
        (["12.5%", "-3%"], "decimal", [D("0.125"), D("-0.03")]),
        (["1.234,5", "0,25"], "decimal", [D("1234.5"), D("0.25")]),
        (["1\u00a0234,5", "１２"], "decimal", [D("1234.5"), 12]),
        (["5", "-", "N/A", "#DIV/0!"], "integer", [5, None, None, None]),
        (["KR", "NA", "-"], "text", ["KR", "NA", "-"]),
        (["-", "-"], "text", ["-", "-"]),
        (["TRUE", "false"], "boolean", [True, False]),
        (["2026년 3월 4일", "2026. 3. 5.", "2026/03/06 (금)"], "date", ["2026-03-04", "2026-03-05", "2026-03-06"]),
        (
            ["2026. 3. 4. 오후 12:05:09", "2026-03-04 오전 12:30"],
            "datetime",
            ["2026-03-04T12:05:09", "2026-03-04T00:30:00"],
        ),
        (["03/04/2026", "25/04/2026"], "date", ["2026-04-03", "2026-04-25"]),
        (["3/4/26", "4/25/26"], "date", ["2026-03-04", "2026-04-25"]),
        (["03.04.2026", "4 Mar 2026", "March 5, 2026"], "date", ["2026-04-03", "2026-03-04", "2026-03-05"]),
        (
            ["2026-03-04T09:00:00+09:00", "2026-03-04T01:00:00.5Z"],
            "datetime",
            ["2026-03-04T00:00:00+00:00", "2026-03-04T01:00:00.500000+00:00"],
        ),
        (["2026-02-30", "2026-02-01"], "text", ["2026-02-30", "2026-02-01"]),
        (["2017.1/4", "2017.2/4"], "text", ["2017.1/4", "2017.2/4"]),
        ([" 서울 ", "\u1109\u1165\u110b\u116e\u11af"], "text", ["서울", "서울"]),
        (['=""007""', "x"], "text", ["007", "x"]),
    ],
)
async def test_a_column_gets_the_type_that_holds_all_its_values(read, values, kind, expected):
    result = await read(column(*values))

    assert (result.types["v"], result.column("v")) == (kind, expected)


@pytest.mark.parametrize(
    ("usual", "late", "kind", "expected"),
    [
        ("12", "012", "text", ["12", "012"]),
        ("12", "0.125", "decimal", [12, D("0.125")]),
        ("1.5", "1.55555555", "decimal", [D("1.5"), D("1.55555555")]),
        ("1.5e+2", "1.5e-9", "decimal", [150, D("0.0000000015")]),
        ("12", "9223372036854775808", "integer", [12, 9223372036854775808]),
        ("12", "1,200", "integer", [12, 1200]),
        ("12", "1_0", "text", ["12", "1_0"]),
        ("12", " 7 ", "integer", [12, 7]),
        ("12", "-", "integer", [12, None]),
        ("", "7", "integer", [None, 7]),
        ("1.234", "1.234.567", "integer", [1234, 1234567]),
        ("1,234", "0,5", "decimal", [D("1.234"), D("0.5")]),
        ("03/04/2026", "03/25/2026", "date", ["2026-03-04", "2026-03-25"]),
        ("2026-01-02", "2026-01-02 03:04:05", "datetime", ["2026-01-02T00:00:00", "2026-01-02T03:04:05"]),
        ("2026-01-02", "soon", "text", ["2026-01-02", "soon"]),
    ],
)
async def test_a_telling_value_counts_however_late_it_comes(read, usual, late, kind, expected):
    result = await read(column(*[usual] * 15_000, late, usual))

    assert (result.types["v"], result.column("v")[-3:-1], len(result.rows)) == (kind, expected, 15_002)


async def test_what_was_emptied_or_left_as_text_is_told(read):
    result = await read("a,b\n1,1\n-,2\n3,about 3\n4,4\n")

    assert "“-” as empty in “a”" in result.notes
    assert "“b” is text because it holds “about 3”" in result.notes


@pytest.mark.parametrize(
    ("content", "setting", "choices"),
    [
        (column("03/04/2026", "05/06/2026"), "date_order", {"dmy": "2026-04-03", "mdy": "2026-03-04"}),
        (column("1.395", "953", delimiter=";"), "decimal", {"point": D("1.395"), "comma": 1395}),
    ],
)
async def test_a_truly_ambiguous_column_names_the_setting_that_decides(read, content, setting, choices):
    with pytest.raises(UserError, match=setting) as raised:
        await read(content)

    assert raised.value.field == setting
    assert {choice: (await read(content, **{setting: choice})).rows[0][1] for choice in choices} == choices


async def test_other_columns_settle_an_ambiguous_one(read):
    result = await read("from;to;n;rate\n03/04/2026;25/04/2026;1.200;0,5\n")

    assert result.rows == [["2026-04-03", "2026-04-25", 1200, D("0.5")]]


async def test_types_can_be_set_and_a_value_that_does_not_fit_is_named(read):
    content = "order,code,day,serial\n100,007,20260131,45322\n200,008,20260201,45323\n"

    result = await read(content, types={"order": "text", "code": "number", "day": "date", "serial": "date"})

    assert result.rows[0] == ["100", 7, "2026-01-31", "2024-01-31"]
    with pytest.raises(UserError, match=r"“1\.5”"):
        await read("a,b\nx,1\ny,1.5\n", types={"b": "integer"})


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("order_date", ["45322", "-", "45323"], ["2024-01-31", None, "2024-02-01"]),
        ("주문일", ["45322", "2024-02-01"], ["2024-01-31", "2024-02-01"]),
        ("ShipDate", ["45322"] * 400 + ["45322.75"], ["2024-01-31T00:00:00", "2024-01-31T18:00:00"]),
        ("사용일자", ["20240131", "20240201"], ["2024-01-31", "2024-02-01"]),
        ("사용일자", ["20240131"] * 400 + ["20241399"], [20240131, 20241399]),
        ("date", ["45322"] * 400 + ["7"], [45322, 7]),
        *((name, ["45322"], [45322]) for name in ("sales to date", "update", "일자리", "종가전일", "day")),
    ],
)
async def test_day_numbers_are_dates_where_the_name_says_so(read, name, values, expected):
    result = await read(column(*values).replace('"v"', name))

    assert result.column(name)[-len(expected) :] == expected


@settings(max_examples=40)
@given(
    amounts=st.lists(st.decimals(-(10**20), 10**20, places=2), min_size=1, max_size=8),
    marks=st.sampled_from([("", "."), (",", "."), (".", ","), (" ", ","), ("", ","), ("'", ".")]),
    days=st.lists(st.dates(datetime.date(1000, 1, 1)), min_size=8, max_size=8),
    spelling=st.sampled_from(
        ["{:%Y-%m-%d}", "{0.year}. {0.month}. {0.day}.", "{:%Y년 %m월 %d일}", "{:%d.%m.%Y}", "{:%d %b %Y}"]
    ),
)
async def test_amounts_and_dates_are_exact_in_every_spelling(read, amounts, marks, days, spelling):
    written = [f"{amount:,f}".translate({44: marks[0], 46: marks[1]}) for amount in amounts]
    lines = [f"{amount};{spelling.format(day)}" for amount, day in zip(written, days, strict=False)]

    result = await read("\n".join(["amount;day", *lines]))

    assert result.rows == [[amount, day.isoformat()] for amount, day in zip(amounts, days, strict=False)]
