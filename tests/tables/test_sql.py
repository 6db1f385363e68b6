import asyncio
from decimal import Decimal

import duckdb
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
    ("sql", "expected"),
    [
        ("select max(amount) / 3, max(n) / 1, 1 / 8 from t", ["3000000000000.033333333333", 9007199254740993, "0.125"]),
        (
            "select avg(n), avg(amount), median(amount / 4) from t",
            [9007199254740993, "4500000000000.15", "1125000000000.0375"],
        ),
        (
            "select avg(distinct n) filter (amount < 1), avg(1e0 / 4), avg(day)::date from t",
            [9007199254740993, "0.25", "2026-01-31"],
        ),
        ("select avg(n) over (order by day) from t limit 1", [9007199254740993]),
        ("select avg(a), avg(f) from (select avg(n) as a, avg(1e0) as f from t)", [9007199254740993, "1.0"]),
        (
            "select coalesce(avg(n), 0), median(n), median(name), avg(avg(n)) over () from t",
            [9007199254740993, 9007199254740993, "O'Neil", 9007199254740993],
        ),
        ("select n / 2, count(*) from t group by n / 2 having sum(n) / 2 > 1", ["4503599627370496.5", 2]),
        ("select n / 2 as half, half * 2 from t limit 1", ["4503599627370496.5", 9007199254740993]),
        ("select coalesce(1 / 3, sum(amount)), if(true, 0.125, sum(amount)) from t", ["0.333333333333", "0.125"]),
        ("select case when false then sum(amount) * 2 else 2 / 3 end from t", ["0.666666666667"]),
        ("select min(x) from (from (select sum(amount) x from t) union all select 1 / 3)", ["0.333333333333"]),
        (
            "select 1000 * (1 + 5 / 100) * (1 + 5 / 100) * (1 + 5 / 100), 441 / ((21 / 20) * (21 / 20))",
            ["1157.625", 400],
        ),
        ("select null / 2, 1 / nullif(0, 0), 1e0 / 3, 7 // 2", [None, None, "0.3333333333333333", 3]),
        ("pivot (select name, n from t) on name in ('김민아') using avg(n)", [9007199254740993]),
    ],
)
async def test_quotients_and_averages_keep_every_digit(ask, sql, expected):
    assert [[str(value) for value in row] for row in await ask(sql)] == [[str(value) for value in expected]]


@pytest.mark.parametrize(
    "sql",
    [
        "select 4 / 2, avg(1), coalesce(min(name), 'it''s'), t.day from t group by all order by all",
        "select t.name, [day, null] as days from t union all select * from (values ('x', null)) order by name",
        "select * exclude (n) from t union all by name select {a: 1} as s, 'x' as name order by 1",
        "select case when day > '2026-01-31' then day else '2020-01-01' end, interval 1 day / 2 || '' from t",
        "select columns('n$') * 0 / 2, (select max(2) / 2 from (from t)), unnest([2, 4]) / 2 from t",
        "with recursive r(i) as (select 8 union all select i / 2 from r where i > 1) from r",
        "pivot (select name, 2 as v from t) on name in ('김민아') using avg(v), sum(v)",
        "select coalesce(name, e'a\\n'), name like 'O%' escape '!' from t qualify rank() over (order by day) = 2 / 2",
    ],
)
async def test_an_exact_query_otherwise_gives_what_duckdb_gives(ask, files, sql):
    with duckdb.connect() as bare:
        bare.execute(f"create view t as from read_parquet('{await files.path(ask.table)}')")
        bare.execute(f"copy ({sql}) to '{files.folder / 'bare'}' (format parquet)")
    expected = await data.describe(files, (await files.save(files.folder / "bare", "bare")).id)

    assert (await data.query(files, sql, {"t": ask.table})).rows == expected.rows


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


async def test_bound_values_are_divided_exactly(ask):
    sql = "select avg(n) / @, coalesce(max(amount), @) / @ from t where name in (@) and name like '%@%'"

    assert await ask(sql, 1, 0, Decimal("0.8"), ["김민아"], "민") == [[9007199254740993, Decimal("0.25")]]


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
    [
        ("select sum(name) from t", "text column"),
        ("select amout from t", "amount"),
        ("from other", "no table “other”"),
        ("select n / 0 from t", "divides by zero"),
        ("select name / 2 from t", "'/\\(VARCHAR"),
        ("select n * (1 / 3) * (2 / 3) from t", "38 digits"),
        ("pivot t on name using avg(n)", "list its columns"),
    ],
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
