import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from apps.mcp_nodes.catalogue import Server
from devtools.mcp_peers import awkward_command
from tests.harness import Flow


def unique(name):
    return f"{name}-{secrets.token_hex(3)}"


def register(api, target, kind="stdio", **settings):
    """Register a server under a new name, with all its usable tools allowed."""
    body = {"name": unique("server"), "kind": kind, "target": target, **settings}
    made = api.call("POST", "/mcp/servers", body)
    usable = [tool["name"] for tool in made["settings"]["offered_tools"] if not tool["problem"]]
    return api.call("PUT", f"/mcp/servers/{made['id']}", {"allowed_tools": usable, **body})


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def running(marker):
    """The processes that have this word in their command line."""
    return [process for process in psutil.process_iter(["cmdline"]) if marker in (process.info["cmdline"] or ())]


@pytest.fixture
def make_server():
    """A `Server` for the pool of the test process itself."""
    from apps.mcp_nodes.station import pool

    made = []

    def make_server(target=None, kind="stdio", idle_seconds=300, secrets=None):
        name = unique("server")
        made.append(name)
        return Server(name, name, kind, target or awkward_command(), 1, 1000, idle_seconds, {}, {}, secrets or {})

    yield make_server
    for name in made:
        pool.retire(name)


def tool_flow(server, tool, options=None, /, **arguments):
    params = {"server": server["name"], "tool": tool, "arguments": arguments}
    return Flow().add("call", "mcp.tool", options or {}, **params).output(result="{{ call }}")


@pytest.fixture(scope="module")
def awkward(api):
    return register(api, awkward_command(), secrets={"KEY": "marker-secret"}, max_model_chars=1000)


def over_mcp(client, action, headers=None, **options):
    """`await action(session)` with the official client, connected to /mcp with the client's token."""
    import httpx2
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client

    async def connected():
        sent = {**client.authorization, **(headers or {})}
        async with (
            httpx2.AsyncClient(headers=sent, timeout=120, trust_env=False, verify=False) as http,
            Client(streamable_http_client(f"{client.url}/mcp", http_client=http), **options) as session,
        ):
            return await action(session)

    # On a thread, which has no loop yet.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, connected()).result()


def call_over_mcp(client, tool, headers=None, /, **arguments):
    return over_mcp(client, lambda session: session.call_tool(tool, arguments), headers)
