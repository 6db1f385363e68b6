"""Connections to servers that behave, and to one that does not."""

import asyncio
import json
import os
import sys

import pytest

from apps.common.errors import RateLimited, TransientError, Unavailable, UserError
from apps.mcp_nodes.results import result_text
from apps.mcp_nodes.station import pool, process, session
from devtools.mcp_peers import PEERS, awkward_command, everything_command
from devtools.processes import Process, free_port, listening, wait_until
from tests.harness import Reply
from tests.mcp_nodes.conftest import alive, running, unique


async def call(server, tool, **arguments):
    return result_text(await pool.call_tool(server, tool, arguments))


async def until(condition, what):
    await asyncio.to_thread(wait_until, condition, what)


async def abandon(server, tool, tmp_path):
    marker = tmp_path / unique("called")
    task = asyncio.create_task(call(server, tool, marker=str(marker)))
    await until(marker.exists, "the call to arrive")
    task.cancel()
    await asyncio.wait([task])


async def test_calls_at_once_share_one_process(make_server):
    server = make_server()

    assert len(set(await asyncio.gather(*(call(server, "pid") for _ in range(30))))) == 1


async def test_a_child_gets_none_of_our_environment(make_server, monkeypatch):
    monkeypatch.setenv("XGEN_SECRET_KEY", "marker")
    monkeypatch.setenv("DATABASE_URL", "marker")

    seen = json.loads(await call(make_server(everything_command(), secrets={"ITS_KEY": "its own"}), "get-env"))

    assert (seen["ITS_KEY"], seen["PATH"]) == ("its own", os.environ["PATH"])
    assert "marker" not in seen.values()
    assert not [name for name in seen if name.startswith(("XGEN", "DJANGO"))]


@pytest.mark.parametrize(
    ("tool", "message"),
    [
        ("die", r"exited with code 3: out of memory, with key \[redacted\]"),
        ("rubbish", "wrote something that is not MCP: <html>502 Bad Gateway"),
        ("misshapen", "gave an answer that is not MCP"),
    ],
)
async def test_a_broken_call_says_why_and_the_next_one_works(make_server, monkeypatch, tool, message):
    monkeypatch.setattr(process, "RUBBISH_SECONDS", 0.1)
    server = make_server(secrets={"KEY": "marker-secret"})
    first = int(await call(server, "pid"))

    with pytest.raises(TransientError, match=message) as raised:
        await call(server, tool)

    assert raised.value.sent
    assert int(await call(server, "pid")) != first
    await until(lambda: not alive(first), "the old process to end")


async def test_an_endless_message_is_refused(make_server, monkeypatch):
    monkeypatch.setattr(process, "MAX_MESSAGE_BYTES", 2**20)
    server = make_server()

    with pytest.raises(TransientError, match="more than 1 MB"):
        await call(server, "long", length=2**20)
    assert await call(server, "long", length=3) == "가가가"


async def test_a_stray_line_before_the_answer_is_forgiven(make_server):
    assert await call(make_server(), "chatter") == "done"


async def test_a_refused_call_keeps_the_connection(make_server):
    server = make_server()
    first = await call(server, "pid")

    with pytest.raises(UserError, match="count must be positive"):
        await call(server, "refuse")
    assert await call(server, "pid") == first


async def test_an_abandoned_call_keeps_a_server_that_still_answers(make_server, tmp_path, monkeypatch):
    monkeypatch.setattr(session, "CHECK_SECONDS", 60)
    server = make_server()
    first = await call(server, "pid")

    await abandon(server, "hang", tmp_path)

    assert await call(server, "pid") == first


async def test_a_frozen_server_is_replaced(make_server, tmp_path, monkeypatch):
    monkeypatch.setattr(session, "CHECK_SECONDS", 0.1)
    server = make_server()
    first = int(await call(server, "pid"))

    await abandon(server, "freeze", tmp_path)

    assert int(await call(server, "pid")) != first
    await until(lambda: not alive(first), "the frozen process to end")


async def test_an_idle_server_ends_with_all_that_it_started(make_server):
    server = make_server(awkward_command("--linger"), idle_seconds=0.2)

    pids = json.loads(await call(server, "daemon"))

    await until(lambda: not any(map(alive, pids)), "the server and its daemon to end")
    assert int(await call(server, "pid")) not in pids


async def test_a_missing_command_is_named_and_opens_the_breaker(make_server):
    server = make_server("no-such-mcp-server --flag")

    for _ in range(5):
        with pytest.raises(TransientError, match=r"could not be started.*no-such-mcp-server: No such file") as raised:
            await call(server, "pid")
        assert not raised.value.sent
    with pytest.raises(Unavailable, match="5 times in a row"):
        await call(server, "pid")


async def test_a_server_that_never_greets_is_ended(make_server, monkeypatch):
    monkeypatch.setattr(session, "START_SECONDS", 0.3)
    marker = unique("silent")

    with pytest.raises(TransientError, match="did not answer in time"):
        await call(make_server(f"{sys.executable} -c 'import time; time.sleep(300)' {marker}"), "pid")
    await until(lambda: not running(marker), "it to end")


async def test_one_odd_tool_does_not_hide_the_others(make_server):
    tools = {tool.name: tool for tool in await pool.discover(make_server())}

    assert [name for name, tool in tools.items() if tool.problem] == ["odd"]
    assert tools["untyped"].input_schema == {"type": "object"}
    assert tools["order"].input_schema["properties"]["ship_to"] == {"$ref": "#/$defs/Address"}
    assert "floor" in tools["order"].input_schema["$defs"]["Address"]["properties"]


async def test_an_http_server_gets_its_headers_and_may_die_in_a_call(make_server, tmp_path):
    port = free_port()
    peer = Process("peer", [sys.executable, PEERS / "over_http.py", port], tmp_path, ready=lambda: listening(port))
    server = make_server(f"http://127.0.0.1:{port}/mcp", "http", secrets={"X-Key": "abcd"})
    with pytest.raises(TransientError, match="could not be started"):
        await call(server, "header", name="x-key")
    try:
        await asyncio.to_thread(peer.start)
        assert await call(server, "header", name="x-key") == "abcd"

        slow = asyncio.create_task(call(server, "pause", seconds=300))
        assert await call(server, "pause", seconds=0.05) == "awake"
        await asyncio.to_thread(peer.kill)
        with pytest.raises(TransientError, match="stopped during the call"):
            await slow

        await asyncio.to_thread(peer.start)
        assert await call(server, "pause", seconds=0) == "awake"
    finally:
        peer.kill()


async def test_a_list_of_tools_that_never_ends_is_refused_rather_than_cut(make_server):
    with pytest.raises(TransientError, match="more than 100 pages"):
        await pool.discover(make_server(awkward_command("--endless")))


async def test_a_servers_progress_is_passed_on(make_server):
    seen = []

    await pool.call_tool(
        make_server(everything_command()),
        "trigger-long-running-operation",
        {"duration": 0.3, "steps": 3},
        lambda *progress: seen.append(progress),
    )

    assert seen[:2] == [(1, 3), (2, 3)]


def over_plain_http(server, *calls):
    """A server with sessions, whose calls get these replies in turn."""
    replies = list(calls)

    def answer(request):
        if request.method != "POST" or "id" not in request.json:
            return Reply(status=202 if request.method == "POST" else 405)
        about = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "plain", "version": "1"}}
        method = request.json["method"]
        result = (
            replies.pop(0) if method == "tools/call" else {"initialize": about, "tools/list": {"tools": []}}.get(method)
        )
        if isinstance(result, Reply):
            return result
        body = {"result": result} if result else {"error": {"code": -32601, "message": "Method not found"}}
        return Reply({"jsonrpc": "2.0", "id": request.json["id"], **body}, headers={"Mcp-Session-Id": "s"})

    return server.on("/mcp", answer)


async def test_an_http_refusal_is_named_and_an_expired_session_is_opened_again(make_server, server):
    done = {"content": [{"type": "text", "text": "done"}]}
    refusals = Reply(status=429, headers={"Retry-After": "7"}), Reply(status=401), Reply(status=404)
    peer = make_server(over_plain_http(server, *refusals, done), "http")

    with pytest.raises(RateLimited) as limited:
        await call(peer, "any")
    with pytest.raises(UserError, match=r"HTTP 401.*headers"):
        await call(peer, "any")
    assert (limited.value.retry_after, await call(peer, "any")) == (7, "done")
    with pytest.raises(TransientError, match="HTTP 403"):
        await pool.discover(make_server(server.on("/locked", 403), "http"))
