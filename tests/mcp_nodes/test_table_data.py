from decimal import Decimal

import pytest

from tests.harness import Flow
from tests.mcp_nodes.conftest import call_over_mcp, unique


@pytest.fixture
def tables(api):
    """Calls TableData's MCP tools, in a storage of this test's own."""
    storage = unique("storage")

    def tables(action, client=api, /, **arguments):
        result = call_over_mcp(client, f"table_{action}", temp_storage_id=storage, **arguments)
        return result.content[0].text if result.is_error else result.structured_content

    tables.storage = storage
    return tables


def test_pages_hold_every_row_once(api, tables):
    file = api.upload("sales.csv", ("번호,지점\n" + "".join(f"{n},서울 강남점\n" for n in range(250))).encode("cp949"))
    assert tables("load", source=file, name="매출")["total"] == 250
    assert [column["name"] for column in tables("describe", name="매출")["columns"]] == ["번호", "지점"]
    assert len(tables("page", name="매출")["rows"]) == 50

    pages = [tables("query", query="select * from 매출 order by 번호 desc", max_rows=1000)]
    while pages[-1]["next"]:
        pages.append(tables("page", name=pages[0]["name"], cursor=pages[-1]["next"], max_rows=1000))

    assert [(len(page["rows"]), page["total"]) for page in pages] == [(100, 250), (100, 250), (50, 250)]
    assert [row["번호"] for page in pages for row in page["rows"]] == list(reversed(range(250)))
    assert [table["name"] for table in tables("list")["tables"]] == ["매출", pages[0]["name"]]


def test_mistakes_are_named(tables):
    tables("save", name="t", rows=[{"n": n} for n in range(3)])
    cursor = tables("page", name="t", max_rows=1)["next"]
    tables("save", name="T", rows=[{"n": 9}])

    assert "has been replaced" in tables("page", name="t", cursor=cursor)
    assert "Its tables: T" in tables("query", query="from missing")
    assert "exactly one SELECT" in tables("query", query="drop view t")
    assert "letters, digits" in tables("save", name="two words", rows=[])
    assert "give “source”" in tables("load", name="x")
    assert "at least 1" in tables("page", name="t", max_rows=0)


def test_a_storage_and_a_file_are_their_owners(xgen, api, tables):
    editor = xgen.client("editor")
    tables("save", name="mine", rows=[{"n": 1}])

    assert tables("list", editor) == {"tables": []}
    assert "not shared with you" in tables("load", editor, source=api.upload("a.csv", "n\n1\n"), name="theirs")


def test_the_node_passes_on_the_whole_table_with_every_digit(api):
    rows = [{"amount": Decimal("12345678901234567.89")}] * 120
    flow = Flow(least="number").add("save", "mcp.table_data", action="save", name="ledger", rows=rows)
    flow.add("ask", "mcp.table_data", query="from ledger where amount > {{ start.least }}", max_rows=2)
    flow.add("copy", "mcp.table_data", action="load", name="again", source="{{ ask.table }}")
    flow.add("sum", "table.sql", query="select sum(amount) as total from copy")

    outputs = api.outputs(
        flow.output(page="{{ ask.rows }}", total="{{ ask.total }}", sum="{{ sum.table.rows }}"), least=1
    )

    assert outputs == {"page": rows[:2], "total": 120, "sum": [{"total": Decimal("1481481468148148146.80")}]}


def test_the_storage_is_the_conversations_or_else_the_runs(xgen, api):
    flow = Flow().add("before", "mcp.table_data", action="list")
    flow.add("save", "mcp.table_data", action="save", name="notes", rows=[{"n": 1}])
    workflow = api.publish(flow.output(found="{{ len(before.tables) }}"))
    api.call("PUT", f"/shares/workflow/{workflow}", {"shares": [{"user": None, "level": "use"}]})
    runner, chat = xgen.client("runner"), {"X-Interaction-Id": unique("chat")}

    def found(client, headers=None):
        return call_over_mcp(client, f"workflow_{workflow}", headers).structured_content["outputs"]["found"]

    assert [found(api), found(api)] == [0, 0]
    assert [found(api, chat), found(api, chat), found(runner, chat), found(runner, chat)] == [0, 1, 0, 1]
    assert call_over_mcp(runner, "table_list", chat).structured_content == {"tables": []}


def test_an_expired_table_is_gone_and_its_file_released(xgen, tables):
    tables("save", name="old", rows=[{"n": 1}])
    where = f"where storage = '{tables.storage}'"
    [(blob,)] = xgen.sql(f"select blob_id from mcp_nodes_temptable {where}")
    xgen.sql(f"update mcp_nodes_temptable set expires_at = '2020-01-01 00:00:00' {where}")
    assert "has expired" in tables("page", name="old")
    assert xgen.sql(f"select kept from workflows_blob where id = '{blob}'") == [(True,)]

    xgen.python("from apps.mcp_nodes.table_data.storage import delete_expired; delete_expired()")

    assert xgen.sql(f"select kept from workflows_blob where id = '{blob}'") == [(False,)]


def test_temporary_tables_are_not_listed_among_the_users_files(xgen, tables):
    analyst = xgen.client("editor", "lister")
    uploaded = analyst.upload("sales.csv", b"n\n1\n")

    assert tables("load", analyst, source=uploaded, name="sales")["total"] == 1
    assert tables("query", analyst, query="from sales")["total"] == 1

    assert [file["name"] for file in analyst.items("/files")] == ["sales.csv"]
