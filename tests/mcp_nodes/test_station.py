"""Registering servers and calling their tools from workflows."""

import json
from decimal import Decimal

import pytest

from devtools.mcp_peers import awkward_command, everything_command
from devtools.processes import free_port, wait_until
from tests.mcp_nodes.conftest import alive, register, running, tool_flow, unique


def result(api, server, tool, /, **arguments):
    return api.outputs(tool_flow(server, tool, **arguments))["result"]


def test_text_structured_image_and_error_results_of_a_real_server(api):
    server = register(api, everything_command())

    assert result(api, server, "echo", message="안녕")["text"] == "Echo: 안녕"
    assert result(api, server, "get-sum", a=Decimal("0.5"), b=2)["text"].endswith("is 2.5.")
    assert set(result(api, server, "get-structured-content", location="Chicago")["data"]) >= {"temperature"}
    [image] = result(api, server, "get-tiny-image")["files"]
    assert image["content_type"] == "image/png"
    assert api.get(f"/files/{image['id']}/content").content.startswith(b"\x89PNG")
    assert "expected number" in api.run(tool_flow(server, "get-sum", a="one", b=2))["error"]["message"]
    api.call("DELETE", f"/mcp/servers/{server['id']}")


def test_a_blank_optional_argument_is_left_out(api, awkward):
    sent = result(api, awkward, "order", ship_to={"city": "서울", "zip": ""}, count="", note="")["data"]

    assert sent == {"ship_to": {"city": "서울"}}


def test_a_structured_result_keeps_its_digits(api, awkward):
    assert result(api, awkward, "exact")["data"] == {"amount": Decimal("12345678901234567.89")}


def test_the_log_and_the_models_text_are_cut_but_the_output_is_whole(api, awkward):
    run = api.run(tool_flow(awkward, "long", length=300_000))

    assert run["outputs"]["result"]["text"] == "가" * 300_000
    assert run["outputs"]["result"]["for_model"].startswith("가" * 1000 + "\n[Cut here")
    assert api.step(run, "call")["logs"] == ["가" * 500 + "… (300,000 characters)"]


def test_a_secret_is_never_shown(xgen, api, awkward):
    run = api.run(tool_flow(awkward, "fail"))

    assert "No such order for key [redacted]" in run["error"]["message"]
    everything = [api.step(run, "call"), api.items("/mcp/servers"), api.items("/audit", object=awkward["id"]), xgen.log]
    assert "marker-secret" not in str([run, *everything, xgen.sql("select * from mcp_nodes_mcpserver")])


def test_a_stored_secret_is_kept_but_not_carried_to_another_command(api, awkward):
    body = {"name": awkward["name"], "kind": "stdio", "secrets": {"KEY": None}, "max_model_chars": 1000}
    path = f"/mcp/servers/{awkward['id']}"

    moved = api.put(path, json={**body, "target": awkward_command("--other")})
    kept = api.call("PUT", path, {**body, "target": awkward_command()})

    assert (moved.status_code, moved.json()["error"]["field"]) == (422, "secrets")
    assert kept == awkward


def test_a_call_that_was_cut_off_is_not_repeated_and_the_next_one_works(api, awkward):
    for tool, options, message in [("die", {}, "exited with code 3"), ("freeze", {"timeout": 2}, "2 s")]:
        run = api.run(tool_flow(awkward, tool, options))

        assert message in run["error"]["message"]
        assert len(api.steps(run, node="call")) == 1
        assert result(api, awkward, "chatter")["text"] == "done"


def test_only_allowed_tools_of_shared_servers_can_be_called(xgen, api):
    editor = xgen.client("editor")
    body = {"name": unique("private"), "kind": "stdio", "target": awkward_command(), "allowed_tools": ["pid"]}
    server = api.call("POST", "/mcp/servers", body)
    assert editor.run_draft(tool_flow(server, "pid"))["error"]["code"] == "mcp.unknown_server"

    api.call("PUT", f"/shares/mcp_server/{server['id']}", {"shares": [{"user": None, "level": "edit"}]})

    [seen] = [item for item in editor.items("/mcp/servers") if item["id"] == server["id"]]
    assert ([tool["name"] for tool in seen["tools"]], seen["settings"]) == (["pid"], None)
    assert editor.put(f"/mcp/servers/{server['id']}", json=body).status_code == 403
    wait_until(lambda: editor.run(tool_flow(server, "pid"))["status"] == "succeeded", "the share to reach the worker")
    assert editor.run(tool_flow(server, "die"))["error"]["code"] == "mcp.unknown_tool"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"kind": "stdio", "target": "no-such-server"}, "No such file"),
        ({"kind": "stdio", "target": "node 'unclosed"}, "quotes closed"),
        ({"kind": "http", "target": "example"}, "full address"),
        ({"kind": "http", "target": f"http://127.0.0.1:{free_port()}/", "secrets": {"A": "x\ny"}}, "one line"),
        ({"kind": "stdio", "target": awkward_command(), "allowed_tools": ["odd"]}, "does not offer odd"),
    ],
)
def test_a_server_that_cannot_work_is_not_saved(api, body, message):
    name = unique("bad")

    answer = api.post("/mcp/servers", json={"name": name, **body})

    assert (answer.status_code, message in answer.json()["error"]["message"]) == (422, True), answer.text
    assert name not in [server["name"] for server in api.items("/mcp/servers")]


def test_listing_tools_starts_nothing_and_a_cancelled_call_leaves_nothing(api, tmp_path):
    marker = unique("--counted")
    server = register(api, awkward_command(marker), idle_seconds=1)
    for _ in range(100):
        api.items("/mcp/servers")
    assert running(marker) == []

    run = api.start(tool_flow(server, "hang", marker=str(tmp_path / "called")))
    wait_until((tmp_path / "called").exists, "the call to arrive")
    assert len(running(marker)) == 2  # the server and its keeper
    api.call("POST", f"/runs/{run['id']}/cancel")

    api.wait(run, "cancelled")
    wait_until(lambda: not running(marker), "the idle server to end")


def test_restarting_or_removing_a_server_ends_its_process(api):
    server = register(api, awkward_command())
    for method, path in [("POST", "/restart"), ("DELETE", "")]:
        pid = int(result(api, server, "pid")["text"])

        api.call(method, f"/mcp/servers/{server['id']}{path}")

        wait_until(lambda pid=pid: not alive(pid), "the old process to end")


def test_each_server_has_a_row_and_a_breaker_on_the_dashboard(api, awkward):
    result(api, awkward, "pid")

    [row] = [check for check in api.call("POST", "/ops/health")["checks"] if check["name"] == awkward["name"]]
    [breaker] = [item for item in api.items("/ops/breakers") if item["name"] == awkward["name"]]

    assert (row["kind"], row["ok"], breaker["kind"], breaker["state"]) == ("mcp", True, "mcp", "closed")


@pytest.mark.profile("embedded")
def test_nothing_outlives_a_killed_worker(install):
    xgen = install()
    server = register(xgen.client(), awkward_command("--linger"))
    pids = json.loads(result(xgen.client(), server, "daemon")["text"])

    xgen.worker.signal(9)  # the worker alone, not its children

    wait_until(lambda: not any(map(alive, pids)), "the server and its daemon to end")
