"""XGEN as an MCP server, with the official client."""

from decimal import Decimal

import pytest
from mcp.shared.exceptions import MCPError

from apps.common import exact_json
from tests.accounts.world import embed
from tests.harness import Flow, wait_until
from tests.mcp_nodes.conftest import call_over_mcp, over_mcp, unique


def tools_of(client, **options):
    return {tool.name: tool for tool in over_mcp(client, lambda session: session.list_tools(), **options).tools}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_published_workflow_is_a_tool(api, mode):
    flow = Flow(이름="text", n="number").output(text="{{ start.이름 }}님", twice="{{ start.n * 2 }}")
    workflow = api.publish({**flow, "name": "인사 보고서"})

    tool = tools_of(api, mode=mode)[f"workflow_{workflow}"]
    result = over_mcp(api, lambda session: session.call_tool(tool.name, {"argument_1": "민아", "n": 0.1}), mode=mode)

    assert (tool.title, tool.input_schema["required"]) == ("인사 보고서", ["argument_1", "n"])
    assert tool.input_schema["properties"]["argument_1"]["description"] == "이름."
    assert result.structured_content["outputs"] == {"text": "민아님", "twice": 0.2}
    assert api.call("GET", f"/runs/{result.structured_content['id']}")["trigger"] == "mcp"


def test_no_digit_is_lost_in_either_direction(api):
    workflow = api.publish(Flow(n="number").output(n="{{ start.n + 0.01 }}"))
    params = {"name": f"workflow_{workflow}", "arguments": {"n": Decimal("12345678901234567.89")}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}

    result = api.post(f"{api.url}/mcp", json=request, headers={"Accept": "application/json"}).json()["result"]

    assert exact_json.loads(result["content"][0]["text"])["outputs"] == {"n": Decimal("12345678901234567.90")}
    assert result["structuredContent"]["outputs"] == {"n": "12345678901234567.90"}


def test_a_failure_is_an_error_result_that_names_the_cause(api):
    tool = f"workflow_{api.publish(Flow(n='number').output(n='{{ 1 / start.n }}'))}"

    for name, arguments, message in [
        (tool, {"n": 0}, "zero"),
        (tool, {}, "“n” is required"),
        ("search", {"collection": unique("none"), "query": "x"}, "no collection"),
        ("get_run", {"id": "x"}, "“id”"),
    ]:
        result = call_over_mcp(api, name, **arguments)
        assert result.is_error
        assert message in result.content[0].text


def test_an_unknown_tool_is_an_error_of_the_protocol(api):
    async def call(session):
        with pytest.raises(MCPError, match="no tool") as raised:
            await session.call_tool("nothing", {})
        return raised.value.code

    assert over_mcp(api, call) == -32602


def test_a_token_sees_only_what_it_may_run(xgen, api):
    runner = xgen.client("runner")
    shared, private, draft = api.publish(Flow().output(n=1)), api.publish(Flow().output(n=2)), api.create(Flow())
    for workflow in (shared, draft):
        api.call("PUT", f"/shares/workflow/{workflow}", {"shares": [{"user": None, "level": "use"}]})

    tools = tools_of(runner)
    own = call_over_mcp(runner, f"workflow_{shared}").structured_content

    assert [f"workflow_{workflow}" in tools for workflow in (shared, private, draft)] == [True, False, False]
    assert call_over_mcp(runner, f"workflow_{private}").is_error
    assert call_over_mcp(runner, "get_run", id=own["id"]).structured_content == own
    assert call_over_mcp(runner, "get_run", id=api.run(shared)["id"]).is_error


def test_search_finds_a_passage_with_its_citation(api, server):
    server.on("/embeddings", embed)
    name = unique("규정")
    api.call("POST", "/connections", {"name": name, "kind": "openai", "base_url": server.url, "api_key": "key"})
    path = f"/collections/{api.call('POST', '/collections', {'name': name, 'connection': name, 'model': 'm'})['id']}"
    documents = [{"name": "환불", "text": "환불은 5일 걸린다."}, {"name": "해지", "text": "계약을 해지한다."}]
    api.call("POST", f"{path}/documents", {"documents": documents})
    wait_until(lambda: api.call("GET", path)["documents"] == 2, "the documents to be indexed")

    [found] = call_over_mcp(api, "search", collection=name, query="계약", limit=1).structured_content["passages"]

    assert (found["citation"], found["text"]) == ("해지", "계약을 해지한다.")
    assert name in call_over_mcp(api, "list_collections").structured_content["collections"]


def test_a_login_cookie_is_not_enough(xgen, api):
    for headers in ({"Cookie": f"sessionid={api.session_key}"}, {"Authorization": "Bearer wrong"}):
        answer = xgen.stranger().post(f"{xgen.url}/mcp", json={}, headers=headers)
        assert (answer.status_code, answer.headers["www-authenticate"]) == (401, "Bearer")
