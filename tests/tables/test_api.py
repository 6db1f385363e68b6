"""The grid, stored tables and named files, through a running installation."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import Flow

QUERY = "select range as n, 'row ' || range % 7 as name, nullif(range % 3, 0) * 1.50 as amount from range(1000)"


def make(client, query=QUERY):
    return client.outputs(Flow().add("made", "table.sql", query=query).output(table="{{ made.table }}"))["table"]["id"]


@pytest.mark.profile("embedded")
def test_the_grid_pages_sorts_filters_and_profiles(api):
    path = f"/tables/{make(api)}"
    view = {
        "sort": [{"column": "name", "descending": True}],
        "where": [{"column": "n", "operator": "<", "value": "500"}],
    }

    pages = [api.call("POST", f"{path}/rows", view | {"offset": offset, "limit": 200}) for offset in (0, 200, 400)]

    assert [row["n"] for page in pages for row in page["rows"]] == sorted(range(500), key=lambda n: -(n % 7))
    assert {page["total"] for page in pages} == {500}
    assert api.call("POST", f"{path}/rows", {"search": "ROW 6"})["total"] == 142
    assert api.call("GET", f"{path}/profile")[2] == {
        "name": "amount",
        "type": "decimal",
        "nulls": 334,
        "min": 1.5,
        "max": 3,
    }
    file = api.call("POST", f"{path}/export", view | {"format": "csv"})
    assert api.get(f"/files/{file['id']}/content").text.splitlines()[1:3] == ["6,row 6,", "13,row 6,1.50"]
    assert api.post(f"{path}/rows", json={"sort": [{"column": "nope"}]}).status_code == 422


@pytest.mark.profile("embedded")
def test_knowing_a_tables_id_grants_nothing(api, analyst):
    table = make(api)
    handle = api.call("GET", f"/tables/{table}")

    for method, rest in [("GET", ""), ("POST", "/rows"), ("GET", "/profile"), ("POST", "/export")]:
        assert analyst.request(method, f"/tables/{table}{rest}", json={}).status_code == 404
    assert analyst.run(Flow().add("taken", "table.sort", table=handle))["status"] == "failed"


def storing(mode="append", **more):
    return (
        Flow(rows="json")
        .add("save", "table.store", table="{{ start.rows }}", name="seen", mode=mode, **more)
        .output(saved="{{ save }}")
    )


def stored(client, **more):
    return client.outputs(Flow().add("seen", "table.load", name="seen", **more).output(table="{{ seen.table }}"))[
        "table"
    ]


def test_concurrent_runs_lose_no_row_of_a_stored_table(analyst):
    workflow = analyst.publish(storing())
    assert stored(analyst, columns=["n"])["row_count"] == 0

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: analyst.outputs(workflow, rows=[{"n": n}]), range(6)))

    assert sorted(row["n"] for row in stored(analyst)["rows"]) == list(range(6))


@pytest.mark.profile("embedded")
def test_upsert_replaces_rows_in_place_and_refuses_what_would_corrupt_the_table(analyst):
    workflow = analyst.publish(storing("upsert", keys=["id"]))
    analyst.outputs(workflow, rows=[{"id": 1, "n": 1}, {"id": 2, "n": 2}])

    saved = analyst.outputs(workflow, rows=[{"id": 3, "n": 3}, {"id": 1, "n": 0.5}])["saved"]

    assert saved == {"row_count": 3, "added": 1, "replaced": 1}
    assert "another type" in analyst.run(workflow, rows=[{"id": 4, "n": "many"}])["error"]["message"]
    assert "duplicates" in analyst.run(workflow, rows=[{"id": 4}, {"id": 4}])["error"]["message"]
    assert stored(analyst)["rows"] == [{"id": 1, "n": 0.5}, {"id": 2, "n": 2}, {"id": 3, "n": 3}]


@pytest.mark.profile("embedded")
def test_a_stored_table_is_private_until_shared_and_then_only_to_read(xgen, analyst):
    colleague = xgen.client("editor", f"{analyst.username}-b")
    file = analyst.upload("seen.csv", "n\n1\n")
    table = analyst.call("POST", "/stored-tables", {"name": "seen", "file": file})
    assert colleague.items("/stored-tables") == []
    assert "no stored table" in colleague.run(Flow().add("seen", "table.load", name="seen"))["error"]["message"]

    analyst.call(
        "PUT",
        f"/shares/table/{table['id']}",
        {"shares": [{"user": colleague.call("GET", "/auth/me")["user"]["id"], "level": "use"}]},
    )

    assert stored(colleague)["rows"] == [{"n": 1}]
    assert colleague.call("POST", f"/tables/{table['table_id']}/rows", {})["total"] == 1
    assert "may not edit" in colleague.run(storing(), rows=[{"n": 2}])["error"]["message"]
    assert colleague.delete(f"/stored-tables/{table['id']}").status_code == 403


def test_a_named_file_is_replaced_without_editing_the_workflow(analyst):
    named = analyst.call("POST", "/named-files", {"name": "주간 판매", "file": analyst.upload("1.csv", "qty\n1\n2\n")})
    flow = Flow().add("weekly", "file.named", name="주간 판매").add("read", "table.read", file="{{ weekly.file }}")
    workflow = analyst.publish(
        flow.add("sum", "table.group", aggregates=[{"column": "qty"}]).output(rows="{{ sum.table.rows }}")
    )

    def replace(content):
        analyst.call("PUT", f"/named-files/{named['id']}", {"file": analyst.upload("2.csv", content)})
        return analyst.run(workflow)

    assert analyst.outputs(workflow) == {"rows": [{"qty_sum": 3}]}
    assert replace("qty\n10\n")["outputs"] == {"rows": [{"qty_sum": 10}]}
    assert "no column “qty”. Near names: “quantity”" in replace("quantity\n10\n")["error"]["message"]
    assert (
        analyst.post("/named-files", json={"name": "주간 판매", "file": analyst.upload("3.csv", "a")}).status_code
        == 409
    )
    analyst.call("DELETE", f"/named-files/{named['id']}")
    assert "no named file" in analyst.run(workflow)["error"]["message"]


def test_an_import_that_needs_a_setting_says_where_it_is(analyst):
    upload = analyst.upload("days.csv", "name,day\nx,03/04/2026\ny,05/06/2026\n")

    refused = analyst.post("/stored-tables", json={"name": "days", "file": upload})

    assert refused.is_client_error
    assert "(date_order). That is a setting of the Read table node" in refused.text
