import asyncio
from decimal import Decimal

import pytest

from apps.common.errors import UserError
from apps.tables import data
from apps.workflows.sdk import Interpolated


@pytest.fixture(scope="module")
async def ask(files):
    rows = [
        {"name": "O'Neil", "n": 9007199254740993, "amount": Decimal("9000000000000.10"), "day": "2026-01-31"},
        {"name": "김민아", "n": 9007199254740993, "amount": Decimal("0.20"), "day": "2026-02-01"},
    ]
    table = await data.from_rows(files, rows)

    async def ask(sql, *values):
        result = await data.query(files, Interpolated(tuple(sql.split("@")), values), {"t": table})
        return [list(row.values()) for row in result.rows]

    ask.table = table
    return ask


async def test_sums_and_products_keep_every_digit(ask):
    assert await ask("select sum(n) + 1, sum(amount), max(amount * 1390.1234) from t; -- done") == [
        [18014398509481987, Decimal("9000000000000.30"), Decimal("12511110600000139.01234")]
    ]


@pytest.mark.parametrize(
    ("condition", "values", "expected"),
    [
        ("name = @", ["O'Neil"], ["O'Neil"]),
        ("name = '@'", ["O'Neil"], ["O'Neil"]),
        ("name = @", ["x' or '1'='1"], []),
        ("name = '@'", ["x' or '1'='1"], []),
        ("name like '%@%' /* @ */ and amount < @", ["민", "ignored", Decimal("0.21")], ["김민아"]),
        ("name = 'O''@'", ["Neil"], ["O'Neil"]),
        ("day >= date '@-02-01'", [2026], ["김민아"]),
        ("day = @", ["2026-01-31"], ["O'Neil"]),
        ("day + interval '@ days' = date '2026-02-03'", [2], ["김민아"]),
        ("name in (@)", [["김민아", "x"]], ["김민아"]),
        ("name not in (@)", [[]], ["O'Neil", "김민아"]),
        ("\"@\" = '김민아'", ["name"], ["김민아"]),
    ],
)
async def test_values_are_bound_wherever_they_are_written(ask, condition, values, expected):
    assert await ask(f"select name from t where {condition}", *values) == [[name] for name in expected]


async def test_a_table_can_be_given_by_an_expression(ask):
    assert await ask("select count(*) from @", ask.table.model_dump()) == [[2]]


async def test_order_pivots_and_repeated_names_work(ask):
    assert await ask("select name, name from t order by amount") == [["김민아"] * 2, ["O'Neil"] * 2]
    assert await ask("pivot (select name, n from t) on name using count(*)") == [[9007199254740993, 1, 1]]


@pytest.mark.parametrize(
    "sql",
    [
        "select * from read_text('{marker}')",
        "select * from '{marker}'",
        "select * from glob('{folder}/*')",
        "copy t to '{folder}/out.csv'",
        "select 1) to '{folder}/out.csv' --",
        "select 1; select 2",
        "attach '{folder}/out.db'",
        "install httpfs",
        "set enable_external_access = true",
        "create table x as pivot t on name",
        "",
    ],
)
async def test_a_query_reaches_nothing_but_its_tables(ask, tmp_path, sql):
    (marker := tmp_path / "marker.csv").write_text("a\nsecret")

    with pytest.raises(UserError) as raised:
        await ask(sql.format(marker=marker, folder=tmp_path))

    assert raised.value.field == "query"
    assert list(tmp_path.iterdir()) == [marker]


@pytest.mark.parametrize(
    ("sql", "message"),
    [("select sum(name) from t", "text column"), ("select amout from t", "amount"), ("from other", "no table “other”")],
)
async def test_mistakes_are_explained(ask, sql, message):
    with pytest.raises(UserError, match=message):
        await ask(sql)


async def test_an_endless_query_stops_when_cancelled_and_frees_its_slot(ask):
    endless = [asyncio.create_task(ask("select sum(hash(range)) from range(1e15::bigint)")) for _ in range(5)]
    await asyncio.sleep(0.3)

    for task in endless:
        task.cancel()
    await asyncio.wait(endless)

    assert all(task.cancelled() for task in endless)
    assert await ask("select 1") == [[1]]
