import pytest

from tests.harness import Flow

pytestmark = pytest.mark.profile("embedded")


def problems(validation):
    return [(problem["node"], problem["field"], problem["code"]) for problem in validation["problems"]]


def test_what_a_workflow_names_but_its_author_lacks_is_flagged_and_stops_a_publish(xgen, api, server):
    mina = xgen.client("editor")
    mina.call("POST", "/connections", {"name": "web", "kind": "http", "base_url": server.url, "auth": "none"})
    tools = [{"kind": "table_data", "collection": "hidden by the kind"}, {"kind": "search", "collection": "gone"}]
    flow = (
        Flow(name="text")
        .add("fine", "http.request", connection="web")
        .add("later", "file.named", name="{{ start.name }}")
        .add("mail", "email.send", connection="gone", to="a@example.com", subject="Hi")
        .add("ledger", "database.query", connection="web", query="select 1")
        .add("file", "file.named", name="gone")
        .add("tool", "mcp.tool", server="gone", tool="add")
        .add("draft", "workflow.call", workflow=mina.create(Flow()))
        .add("theirs", "workflow.call", workflow=api.publish(Flow()))
        .add("agent", "agent", prompt="Hi", tools=tools)
        .add("sign", "approval", title="OK?", approvers=[mina.username, "gone"])
    )

    made = mina.call("POST", "/workflows", flow | {"settings": {"on_failure": {"connection": "gone"}}})
    refused = mina.post(f"/workflows/{made['id']}/publish")

    assert problems(made["validation"]) == [
        ("mail", "connection", "connection.not_found"),
        ("ledger", "connection", "connection.wrong_kind"),
        ("file", "name", "table.unknown_name"),
        ("tool", "server", "mcp.unknown_server"),
        ("draft", "workflow", "workflow.unpublished"),
        ("theirs", "workflow", "not_found"),
        ("agent", "connection", "model.no_connection"),
        ("agent", "tools.1.collection", "search.unknown_collection"),
        ("sign", "approvers", "invalid"),
        (None, "on_failure", "connection.not_found"),
    ]
    assert (refused.status_code, problems(refused.json())) == (422, problems(made["validation"]))


def test_a_missing_connection_whose_failure_is_handled_is_flagged_but_published(api):
    flow = Flow().add("call", "http.request", connection="gone").add("instead", "template", after="call.error", text="")

    published = api.call("POST", f"/workflows/{api.create(flow)}/publish")

    assert problems(published["validation"]) == [("call", "connection", "connection.not_found")]
    assert api.run(published["id"])["status"] == "succeeded"


def test_a_draft_is_kept_under_a_name_without_changing_what_runs(api):
    workflow = api.publish(Flow().output(v=1))
    api.call("PUT", f"/workflows/{workflow}", {"revision": 1, "document": Flow().output(v="{{ half done")})

    kept = api.call("POST", f"/workflows/{workflow}/versions", {"label": "실험"})

    listed = [(v["number"], v["label"], v["is_published"]) for v in api.items(f"/workflows/{workflow}/versions")]
    assert listed == [(2, "실험", False), (1, "", True)]
    assert "half done" in str(api.call("GET", f"/workflows/{workflow}/versions/{kept['id']}")["document"])
    assert api.outputs(workflow) == {"v": 1}


def test_a_problem_within_a_list_is_named_as_the_form_shows_it(api):
    (problem,) = api.call("POST", "/validate", Flow().add("sorted", "table.sort", by=[{}]))["problems"]

    assert (problem["field"], problem["message_ko"]) == ("by.0.column", "“정렬 기준 / 1 / 열”: 값이 필요합니다.")
