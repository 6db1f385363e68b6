"""The agent with real MCP servers, search and TableData."""

import json

import pytest

from apps.agents.agent.actions import misfit_of
from apps.agents.agent.tool import AgentTool
from apps.common import exact_json
from apps.common.ids import new_id
from devtools.mcp_peers import awkward_command
from tests.agents.model_server import MODEL, Say
from tests.agents.test_agent import agent, decide, tool
from tests.agents.test_chat import chat, say
from tests.harness import Flow, wait_until
from tests.mcp_nodes.conftest import register

pytestmark = pytest.mark.profile("embedded")


def test_an_mcp_tool_gets_its_whole_schema_an_approval_and_a_capped_result(api, model, connection):
    server = register(api, awkward_command(), max_model_chars=100)
    order = {"ship_to": {"city": "서울"}, "amount": 0.1}
    model.script(Say(calls=[("order", order), ("long", {"length": 500}), ("die", {})]), Say("Done."))
    run = api.start(agent(connection, {"kind": "mcp", "server": server["name"], "tools": ["order", "long"]}))

    assert decide(api, run, True)["title"] == f"{server['name']}: order"
    decide(api, run, True)

    api.wait(run, "succeeded", "waiting")
    assert list(model.requests[0].tools) == ["order", "long"]
    assert "zip" in model.requests[0].tools["order"]["$defs"]["Address"]["properties"]
    echoed, long, withheld = model.requests[1].results
    assert json.loads(echoed) == order
    assert long.startswith("가" * 100 + "\n[Cut")
    assert "no such tool" in withheld
    assert [step["type"] for step in api.steps(run, path="agent:call2")] == ["mcp.tool"]


def test_table_data_lasts_for_the_conversation(api, model, connection):
    workflow = api.publish(chat(connection, "agent", tools=[{"kind": "table_data"}]))
    sales = api.upload("sales.csv", "구,금액\n" + "중구,0.10\n" * 300)
    total = Say(calls=[("table_query", {"query": "select sum(금액) as total from sales"})])
    model.script(Say(calls=[("table_load", {"source": sales, "name": "sales"})]), Say("Loaded."))
    say(api, workflow, "Load it")

    model.script(total, Say("30"), total, Say("Nothing here."))
    say(api, workflow, "Sum it")
    assert exact_json.loads(model.requests[-1].results[-1])["rows"] == [{"total": 30}]
    say(api, workflow, "Sum it", "another")
    assert model.requests[-1].results[-1].startswith("Error")


def test_a_guest_cannot_have_the_agent_open_the_authors_files(xgen, api, model, connection):
    private = api.upload("salaries.csv", "name,pay\nmarker,1\n")
    reader = tool(
        api, "read", Flow(file="file").add("t", "table.read", file="{{ start.file }}").output(t="{{ t.table }}")
    )
    workflow = api.publish(chat(connection, "agent", tools=[{"kind": "table_data"}, reader]))
    api.call("PUT", f"/shares/workflow/{workflow}", {"shares": [{"user": None, "level": "use"}]})
    model.script(Say(calls=[("table_load", {"source": private, "name": "t"}), ("read", {"file": private})]), Say("No."))

    say(xgen.client("runner", f"guest-{new_id()}"), workflow, f"Open {private}")

    assert [result[:5] for result in model.requests[1].results] == ["Error", "Error"]


def test_a_tool_that_is_not_chosen_shows_before_the_run(api):
    problems = api.call("POST", "/validate", agent("", {"kind": "mcp"}))["problems"]

    assert [problem["field"] for problem in problems] == ["tools.0.server"]


def add_collection(api, name, connection, texts):
    path = (
        "/collections/"
        + api.call("POST", "/collections", {"name": name, "connection": connection, "model": MODEL})["id"]
    )
    api.call("POST", f"{path}/documents", {"documents": [{"name": key, "text": text} for key, text in texts.items()]})
    wait_until(lambda: not api.call("GET", path)["busy"], "the documents to be indexed", timeout=120)
    return name


def test_search_gives_the_model_passages_with_their_sources(api, model, connection):
    collection = add_collection(
        api, new_id(), connection, {"규정": "환불은 5일 안에 처리한다.", "식단": "점심은 비빔밥이다."}
    )
    model.respond = lambda asked: (
        Say("5일.") if asked.results else Say(calls=[(*asked.tools, {"query": "환불", "limit": 1})])
    )

    api.outputs(agent(connection, {"kind": "search", "collection": collection}))

    assert model.requests[1].results == ["[1] 규정\n환불은 5일 안에 처리한다."]


def test_a_schemas_alternatives_are_checked_here_since_providers_refuse_them():
    schema = {"properties": {"id": {}, "name": {}}, "oneOf": [{"required": ["id"]}, {"required": ["name"]}]}

    offered = AgentTool("find", "Find", "", schema, None, False).offered("find")

    assert offered.schema == {"type": "object", "properties": schema["properties"]}
    assert misfit_of({}, schema) and not misfit_of({"id": 1}, schema)
