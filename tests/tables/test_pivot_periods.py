import pytest

from tests.harness import Flow

MOMENTS = "select unnest(['2026-12-27 23:59', '2026-12-28 00:00', '2027-01-03 09:00', null])::timestamp as day"


@pytest.mark.profile("embedded")
@pytest.mark.parametrize(
    ("period", "counts"),
    [
        ("day", {"2026-12-27": 1, "2026-12-28": 1, "2027-01-03": 1}),
        ("week", {"2026-12-21": 1, "2026-12-28": 2}),
        ("month", {"2026-12": 2, "2027-01": 1}),
        ("quarter", {"2026-Q4": 2, "2027-Q1": 1}),
        ("year", {"2026": 2, "2027": 1}),
    ],
)
def test_dates_are_spread_by_period(api, period, counts):
    flow = Flow().add("rows", "table.sql", query=MOMENTS)
    flow.add("pivot", "table.pivot", columns="day", period=period, function="count")

    assert api.outputs(flow.output(rows="{{ pivot.table.rows }}"))["rows"] == [{**counts, "(empty)": 1}]
