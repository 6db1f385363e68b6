import secrets

import psutil
import pytest

from apps.mcp_nodes.catalogue import Server
from devtools.mcp_peers import awkward_command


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
