"""One shared connection per server in each process, opened on first use."""

import asyncio
import time
from typing import Any

from mcp.types import CallToolResult

from apps.common import signals
from apps.common.errors import TransientError
from apps.connections.breakers import protected
from apps.mcp_nodes.catalogue import McpTool, Server
from apps.mcp_nodes.station.browser import BrowserSession
from apps.mcp_nodes.station.session import Progress, Session, Stale

TRIAL_LIFE_SECONDS = 300  # a command that started is not started again for each look at the dashboard

_sessions: dict[str, Session] = {}
_trials: dict[str, tuple[int, float, asyncio.Task[list[McpTool]]]] = {}


def _current(server: Server) -> Session | None:
    session = _sessions.get(server.id)
    if session and session.server.revision < server.revision:
        session.retire()
    return None if session is None or session.retired else session


async def _session(server: Server) -> Session:
    if (session := _current(server)) and session.suspect:
        await session.answers()
    if (session := _current(server)) is None:
        session = _sessions[server.id] = Session(server)
    return session


async def call_tool(
    server: Server, tool: str, arguments: dict[str, Any], progress: Progress | None = None
) -> CallToolResult:
    async with protected(server.dependency):
        try:
            return await (await _session(server)).call(tool, arguments, progress)
        except Stale:
            return await (await _session(server)).call(tool, arguments, progress)


@signals.receiver("mcp.retire")
def retire(server_id: str) -> None:
    _trials.pop(server_id, None)
    if session := _sessions.pop(server_id, None):
        session.retire()


async def _trial(server: Server) -> list[McpTool]:
    session = BrowserSession(server) if server.kind == "playwright" else Session(server)
    try:
        await session.ready()
        return session.offered_tools()
    finally:
        await session.close()


async def discover(server: Server, max_age: float = 0) -> list[McpTool]:
    """A server's tools, from a connection made for the purpose. Callers at the same time share it."""
    revision, started, task = _trials.get(server.id, (0, 0.0, None))
    spent = task and task.done() and (task.cancelled() or task.exception() or time.monotonic() - started >= max_age)
    if task is None or spent or revision != server.revision:
        task = asyncio.create_task(_trial(server))
        _trials[server.id] = (server.revision, time.monotonic(), task)
    return await asyncio.shield(task)


async def check(server: Server) -> tuple[str, str]:
    """For the dashboard. Looking keeps no idle server alive."""
    if session := _current(server):
        if not await session.answers():
            raise TransientError(
                f"{server.name} did not answer, so it restarts at its next call.",
                ko=f"{server.name}이(가) 응답하지 않아 다음 호출 때 다시 시작합니다.",
            )
        return f"Connected; tools allowed: {len(server.tools)}", f"연결됨, 허용한 도구 {len(server.tools)}개"
    await discover(server, 0 if server.kind == "http" else TRIAL_LIFE_SECONDS)
    return f"Idle; tools allowed: {len(server.tools)}", f"대기 중, 허용한 도구 {len(server.tools)}개"
