from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.common.errors import UserError
from apps.tables import data

ROWS = [
    {"id": 2**70, "code": "007", "amount": Decimal("12345678901234567.89"), "day": "2026-01-31", "tags": ["a", 1]},
    {"id": -1, "code": "", "amount": Decimal("0.10"), "day": None, "tags": {"x": Decimal("0.1")}},
    {"id": None, "code": ' two\r\n"lines" ', "amount": 3, "day": "2026-02-01", "tags": None},
]


async def test_plain_rows_come_back_as_they_went_in(files):
    table = await data.from_rows(files, ROWS)

    assert [column.type for column in table.columns] == ["integer", "text", "decimal", "date", "json"]
    assert table.rows == await data.rows(files, table, 3) == ROWS


async def test_no_rows_make_an_empty_table_with_the_given_columns(files):
    table = await data.from_rows(files, [], ["a", "b"])

    assert (table.row_count, [column.name for column in table.columns]) == (0, ["a", "b"])


async def test_a_key_that_first_appears_late_becomes_a_column(files):
    table = await data.from_rows(files, [{"a": None}] * 5000 + [{"b": 1}])

    assert await data.page(files, table, 4999) == [{"a": None, "b": None}, {"a": None, "b": 1}]


async def test_more_rows_than_the_limit_are_refused_not_cut(files):
    with pytest.raises(UserError, match="has 3 rows"):
        await data.rows(files, await data.from_rows(files, ROWS), 2)


async def test_batches_give_every_row_once_in_order(files):
    table = await data.query(files, "select range as n, 1 as file_row_number from range(2500)", {})

    batches = [batch async for batch in data.batches(files, table, 1000, ["n"])]

    assert [row["n"] for batch in batches for row in batch] == list(range(2500))


async def test_added_columns_keep_the_old_types_and_leave_out_rows_without_a_value(files):
    table = await data.from_rows(files, ROWS)

    wider = await data.add_columns(files, table, [{"code": "x", "n": 1}, None, {"code": "z"}])

    assert wider.rows == [ROWS[0] | {"code_2": "x", "n": 1}, ROWS[2] | {"code_2": "z", "n": None}]
    assert (await data.add_columns(files, table, [None] * 3, ["why"])).columns[-1].name == "why"


NUMBERS = st.integers(-(10**20), 10**20) | st.decimals(-(10**9), 10**9, places=9) | st.just(Decimal("1E+3"))


@settings(max_examples=25)
@given(st.lists(st.fixed_dictionaries({"n": st.none() | NUMBERS, "t": st.none() | st.text(' a가"\n,')}), max_size=5))
async def test_any_numbers_and_text_come_back_after_many_plain_rows(files, rows):
    table = await data.from_rows(files, [{"n": 1, "t": "2026-01-31"}] * 2000 + rows)

    assert await data.page(files, table, 2000) == rows
