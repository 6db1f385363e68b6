from collections import Counter
from decimal import Decimal as D

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.common.errors import UserError
from tests.harness import Flow

SALES = [
    {"city": "Seoul", "item": "tea", "qty": 3, "price": D("0.10"), "day": "2026-01-31"},
    {"city": "Busan", "item": "tea", "qty": 10, "price": D("0.20"), "day": "2026-02-01"},
    {"city": "Seoul", "item": "cake", "qty": None, "price": D("4.50"), "day": "2026-02-02"},
    {"city": None, "item": "tea", "qty": 3, "price": D("1.25"), "day": None},
]


def cells(table):
    return [list(row.values()) for row in table["rows"]]


@pytest.fixture
def on_sales(run_node):
    async def on_sales(type, /, **params):
        return cells((await run_node(f"table.{type}", table=SALES, **params))["table"])

    return on_sales


@pytest.mark.parametrize(
    ("column", "operator", "value", "kept"),
    [
        ("qty", ">", "5", [1]),
        ("price", ">=", D("0.204"), [2, 3]),
        ("price", "=", "0.1", [0]),
        ("city", "!=", "Seoul", [1, 3]),
        ("city", "contains", "SEO", [0, 2]),
        ("City ", "in", "Busan, Daegu", [1]),
        ("qty", "not_in", [3], [1, 2]),
        ("day", "<", "2026. 2. 1.", [0]),
        ("qty", "empty", "", [2]),
        ("item", "=", "x' or 1=1 --", []),
    ],
)
async def test_filter(on_sales, column, operator, value, kept):
    rows = await on_sales("filter", conditions=[{"column": column, "operator": operator, "value": value}])

    assert rows == [list(SALES[index].values()) for index in kept]


@pytest.mark.parametrize(
    ("type", "params", "expected"),
    [
        ("select", {"keep": ["qty", "city"], "remove": ["city"]}, [[3], [10], [None], [3]]),
        (
            "sort",
            {"by": [{"column": "qty", "descending": True}], "limit": 2},
            [list(SALES[1].values()), list(SALES[0].values())],
        ),
        ("deduplicate", {"columns": ["item"], "keep": "last"}, [list(SALES[2].values()), list(SALES[3].values())]),
        ("group", {"by": ["city"]}, [["Busan", 1], ["Seoul", 2], [None, 1]]),
        (
            "group",
            {
                "aggregates": [
                    {"function": name, "column": "price"} for name in ("sum", "average", "median", "last", "join")
                ]
            },
            [[D("6.05"), D("1.5125"), D("0.725"), D("1.25"), "0.10, 0.20, 4.50, 1.25"]],
        ),
        (
            "pivot",
            {"rows": ["item"], "columns": "city", "values": "price"},
            [["cake", None, D("4.5"), None], ["tea", D("0.2"), D("0.1"), D("1.25")]],
        ),
        ("pivot", {"columns": "qty", "function": "count"}, [[2, 1, 1]]),
        ("pivot", {"rows": ["item"], "columns": "city", "function": "count"}, [["cake", 0, 1, 0], ["tea", 1, 1, 1]]),
        (
            "unpivot",
            {"keep": ["item"], "columns": ["qty", "price"]},
            [[row["item"], name, row[name]] for row in SALES for name in ("qty", "price")],
        ),
    ],
)
async def test_transforms(on_sales, type, params, expected):
    assert await on_sales(type, **params) == expected


@pytest.mark.parametrize(
    ("type", "params", "message", "field"),
    [
        ("group", {"aggregates": [{"column": "city"}]}, "“city” is text, not numbers: it holds “Seoul”", "aggregates"),
        ("group", {"by": ["citty"]}, "Near names: “city”", "by"),
        ("filter", {"conditions": [{"column": "qty", "operator": ">", "value": "many"}]}, "integer", "conditions"),
        ("filter", {"conditions": [{"column": "city", "operator": ">", "value": 5}]}, "is text", "conditions"),
        ("select", {"rename": [{"column": "qty", "to": "Price"}]}, "Two columns", "rename"),
        ("unpivot", {"keep": ["day"]}, "one type", "columns"),
        ("change_type", {"columns": ["city"]}, "it holds “Busan”", "columns"),
        ("change_type", {"columns": ["price"], "to": "integer"}, "Whole number", "columns"),
    ],
)
async def test_a_mistake_is_named_with_its_field(on_sales, type, params, message, field):
    with pytest.raises(UserError, match=message) as raised:
        await on_sales(type, **params)

    assert raised.value.field == field


async def test_change_type_can_empty_what_it_cannot_convert(run_node):
    rows = [{"a": text} for text in ["1,200"] * 400 + ["about 5", "0.125", "007"]]

    changed = await run_node("table.change_type", table=rows, columns=["a"], otherwise="empty")

    assert (await run_node("table.to_list", table=changed["table"], column="a"))["items"][-4:] == [
        1200,
        None,
        D("0.125"),
        7,
    ]


@pytest.mark.parametrize(
    ("values", "to", "expected"),
    [
        ([45322, None], "date", ["2024-01-31", None]),
        ([45322, D("45322.75")], "datetime", ["2024-01-31T00:00:00", "2024-01-31T18:00:00"]),
        (["45322", "2024. 2. 1."], "date", ["2024-01-31", "2024-02-01"]),
    ],
)
async def test_change_type_reads_day_numbers_as_dates(run_node, values, to, expected):
    changed = await run_node("table.change_type", table=[{"a": value} for value in values], columns=["a"], to=to)

    assert [row["a"] for row in changed["table"]["rows"]] == expected


async def test_a_median_keeps_every_digit(run_node):
    rows = [{"a": D("0.000000000001")}, {"a": D("2250000000000.025")}]

    grouped = await run_node("table.group", table=rows, aggregates=[{"column": "a", "function": "median"}])

    assert cells(grouped["table"]) == [[D("1125000000000.0125000000005")]]


async def test_nodes_take_the_table_that_is_wired_in_and_an_empty_one_flows_on(run_flow, tmp_path):
    (file := tmp_path / "sales.csv").write_text("city,qty\nSeoul,2\nBusan,3\n")
    flow = Flow(file="file").add("read", "table.read", file="{{ start.file }}")
    flow.add("none", "table.filter", conditions=[{"column": "qty", "operator": ">", "value": 5}])
    flow.add("all", "table.append", after="read").edge("none", "all")
    flow.add("total", "table.group", aggregates=[{"column": "qty"}]).add("chart", "table.chart", after="all")
    flow.edge("total", "chart")
    flow["nodes"][-1]["params"] = {"table": "{{ all.table }}"}

    run = await run_flow(flow.output(total="{{ total.table }}", chart="{{ chart.chart }}"), file=file)

    assert cells(run["outputs"]["total"]) == [[5]]
    assert run["outputs"]["chart"]["labels"] == ["Seoul", "Busan"]
    assert run["outputs"]["chart"]["series"] == [{"name": "qty", "values": [2, 3]}]


async def test_append_matches_names_and_rounds_nothing(run_node):
    lists = [[{"a": D("1" * 30 + ".5"), "code": 150}], [{"CODE": "0150", "a": D("0.12345"), "b": True}]]
    tables = [(await run_node("table.from_list", items=items))["table"] for items in lists]

    appended = await run_node("table.append", tables=tables)

    assert cells(appended["table"]) == [[D("1" * 30 + ".5"), "150", None], [D("0.12345"), "0150", True]]


async def test_a_join_of_codes_with_numbers_is_refused_until_it_is_told_to_be_loose(run_node):
    params = {"left": [{"id": "0150", "n": 1}, {"id": "9", "n": 2}], "right": [{"역": 150, "n": 3}, {"역": 7, "n": 4}]}
    params["on"] = [{"left": "id", "right": "역"}]
    with pytest.raises(UserError, match="text on the left"):
        await run_node("table.join", **params)

    joined = await run_node("table.join", loose=True, **params)

    assert joined["table"]["rows"] == [{"id": "0150", "n": 1, "n_right": 3}, {"id": "9", "n": 2, "n_right": None}]
    assert (cells(joined["left_unmatched"]), cells(joined["right_unmatched"])) == ([["9", 2]], [[7, 4]])


keys = st.lists(st.none() | st.integers(0, 3), min_size=1, max_size=6)


@settings(max_examples=15)
@given(left=keys, right=keys, keep=st.sampled_from(["left", "inner", "right", "full"]))
async def test_a_join_agrees_with_two_plain_loops(run_node, left, right, keep):
    expected = [(a, i, j) for i, a in enumerate(left) for j, b in enumerate(right) if a is not None and a == b]
    if keep in ("left", "full"):
        expected += [(a, i, None) for i, a in enumerate(left) if a is None or a not in right]
    if keep in ("right", "full"):
        expected += [(b, None, j) for j, b in enumerate(right) if b is None or b not in left]
    tables = {
        "left": [{"k": k, "i": i} for i, k in enumerate(left)],
        "right": [{"k": k, "j": j} for j, k in enumerate(right)],
    }

    joined = await run_node("table.join", on=[{"left": "k"}], keep=keep, **tables)

    assert Counter(map(tuple, cells(joined["table"]))) == Counter(expected)


async def test_compare_splits_rows_exactly(run_node):
    left = [{"id": 1, "amount": D("0.30")}, {"id": 2, "amount": D("12345678901234567.89")}, {"id": 3, "amount": 1}]
    right = [{"id": 4, "amount": 1}, {"id": 2, "amount": D("12345678901234567.891")}, {"id": 1, "amount": D("0.3")}]
    params = {"left": left, "right": right, "on": [{"left": "id"}]}

    result = await run_node("table.compare", **params)

    assert [row[:2] for row in cells(result["table"])] == [
        ["matched", 1],
        ["different", 2],
        ["only_left", 3],
        ["only_right", 4],
    ]
    assert result["different"]["rows"][0]["amount_difference"] == D("-0.001")
    assert (result["differences"], result["missing"]["row_count"]) == (3, 2)
    assert (await run_node("table.compare", tolerance=D("0.001"), **params))["matched"]["row_count"] == 2
    with pytest.raises(UserError, match="Several left rows have the key “1”"):
        await run_node("table.compare", **params | {"left": left[:1] * 2})


async def test_a_chart_adds_up_repeated_labels_and_refuses_too_many(run_node):
    chart = (await run_node("table.chart", table=SALES, x="item", y=["price"]))["chart"]

    assert (chart["labels"], chart["series"]) == (
        ["tea", "cake"],
        [{"name": "price (sum)", "values": [D("1.55"), D("4.5")]}],
    )
    with pytest.raises(UserError, match="more than 50"):
        await run_node("table.chart", type="pie", table=[{"a": f"x{n}", "n": n} for n in range(51)])


async def test_a_files_format_follows_its_name(run_node):
    assert (await run_node("table.write", table=SALES, name="판매/3월.CSV"))["file"]["name"] == "판매_3월.csv"
    assert (await run_node("table.write", table=SALES, name="판매"))["file"]["name"] == "판매.xlsx"
