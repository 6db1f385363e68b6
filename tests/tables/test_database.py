from decimal import Decimal as D

import pytest

from apps.common.ids import new_id
from tests.harness import Flow, wait_until

pytestmark = pytest.mark.profile("embedded")


@pytest.fixture
def query(api, database):
    def query(sql, start=api.run, settings=None, **inputs):
        name = api.call("POST", "/connections", {"name": new_id(), **database.connection, **(settings or {})})["name"]
        flow = Flow(**dict.fromkeys(inputs, "json")).add(
            "asked", "database.query", {"retry": 0}, connection=name, query=sql
        )
        return start(flow.output(table="{{ asked.table }}"), **inputs)

    return query


def test_values_are_bound_and_come_back_exact(query):
    run = query(
        "select 12345678901234567890.123 + {{ start.n }} as amount, '{{ start.text }}'::text as said, '' as blank, "
        "null::int as nothing, date '2026-01-31' as day, true as ok, '{\"a\": 0.1}'::jsonb as data, array[1] as list, "
        "timestamptz '2026-01-31 09:00+09' as at, '50%' as share from generate_series(1, 4500) g "
        "where g not in ({{ start.skipped }}) and g not in ({{ [] }}) or g in ({{ [] }})",
        n=D("0.001"),
        text="'; drop table x; --",
        skipped=[1, 2],
    )

    table = run["outputs"]["table"]
    assert table["row_count"] == 4498
    assert list(table["rows"][0].values()) == [
        D("12345678901234567890.124"),
        "'; drop table x; --",
        "",
        None,
        "2026-01-31",
        True,
        {"a": D("0.1")},
        "{1}",
        "2026-01-31T00:00:00+00:00",
        "50%",
    ]


def test_no_rows_keep_their_columns_and_types(query):
    table = query("select 1 as n, 'a' as a where false")["outputs"]["table"]

    assert (table["row_count"], table["columns"]) == (
        0,
        [{"name": "n", "type": "integer"}, {"name": "a", "type": "text"}],
    )


@pytest.mark.parametrize(
    "sql",
    [
        "delete from kept",
        "with gone as (delete from kept returning *) select * from gone",
        "select 1; commit; delete from kept",
    ],
)
def test_a_query_changes_nothing(query, database, sql):
    database.sql("create table kept as select 1 as n")

    assert query(sql)["error"]["code"] == "database.query_failed"
    assert database.sql("select n from kept") == [(1,)]


def test_a_wrong_password_is_named(query):
    error = query("select 1", settings={"password": "wrong-marker"})["error"]

    assert (error["code"], "wrong-marker" in error["message"]) == ("database.refused", False)


def test_cancelling_the_run_stops_the_query(api, query, database):
    def sleeping():
        return database.sql(
            "select 1 from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'"
        )

    run = query("select pg_sleep(600)", api.start)
    wait_until(sleeping)

    api.call("POST", f"/runs/{run['id']}/cancel")

    wait_until(lambda: not sleeping())
    assert api.wait(run)["status"] == "cancelled"
