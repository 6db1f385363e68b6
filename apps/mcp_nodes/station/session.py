"""One connection to a server. A task of its own opens and closes it, as the SDK demands, and calls share it."""

import asyncio
import contextlib
import shlex
import time
from collections.abc import AsyncIterator, Callable
from typing import Any

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.dispatcher import ProgressFnT
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError
from mcp.types import INTERNAL_ERROR, CallToolResult, Implementation

from apps.common.errors import RateLimited, TransientError, UserError, XgenError
from apps.common.hooks import on_close, spawn
from apps.mcp_nodes.catalogue import McpTool, Server
from apps.mcp_nodes.station.http import NOT_LET_IN, TOO_MANY, http_client, http_status
from apps.mcp_nodes.station.listing import list_tools, mend_listing
from apps.mcp_nodes.station.process import MAX_MESSAGE_BYTES, ServerProcess

START_SECONDS = 90  # `npx` may have to download the server first
CHECK_EVERY_SECONDS = 30
CHECK_SECONDS = 3
CLOSE_SECONDS = 15
DETAIL_CHARS = 500

Progress = Callable[[int, int | None], None]

_open: set["Session"] = set()


class Stale(TransientError):
    """The server no longer knows this connection, and did nothing."""


class Session:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.retired = False  # takes no new calls, and closes when those in flight have ended
        self.suspect = False  # a call was abandoned, perhaps because the server hangs
        self._client: Client | None = None
        self._tools: list[McpTool] = []
        self._failure = ""
        self._calls = 0
        self._closing = False
        self._last_used = time.monotonic()
        self._settled = asyncio.Event()
        self._wake = asyncio.Event()
        self._task = spawn(self._own())
        self._task.add_done_callback(self._finish)
        _open.add(self)

    async def ready(self) -> Client:
        await self._settled.wait()
        if self._client is None:
            raise self._error("could not be started", "에 연결할 수 없습니다", "mcp.start_failed", sent=False)
        return self._client

    def offered_tools(self) -> list[McpTool]:
        return self._tools

    async def call(self, tool: str, arguments: dict[str, Any], progress: Progress | None = None) -> CallToolResult:
        self._calls += 1
        try:
            return await self._call(await self.ready(), tool, arguments, progress)
        except asyncio.CancelledError:
            self.suspect = True
            raise
        finally:
            self._calls -= 1
            self._last_used = time.monotonic()
            if self.retired:
                self._wake.set()

    async def _call(
        self, client: Client, tool: str, arguments: dict[str, Any], progress: Progress | None
    ) -> CallToolResult:
        try:
            return await client.call_tool(tool, arguments, progress_callback=progress and _reporter(progress))
        except SessionNotFoundError:
            self.retire()
            raise Stale(f"{self.server.name} restarted.", ko="서버가 다시 시작되었습니다.", sent=False) from None
        except ConnectionClosedError as error:
            self.retire(_describe(error))
            sent = not isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout)
            raise self._error("stopped during the call", "이(가) 호출 도중 중단되었습니다", "mcp.lost", sent) from None
        except MCPError as error:
            raise self._refusal(error) from None
        except (ValueError, RuntimeError) as error:
            self.retire(_describe(error))
            raise self._error(
                "gave an answer that is not MCP", "의 응답이 MCP 형식이 아닙니다", "mcp.rubbish"
            ) from None

    async def answers(self) -> bool:
        """Ask for a sign of life, and retire if none comes. Newer protocol versions have no ping."""
        client = await self.ready()
        try:
            async with asyncio.timeout(CHECK_SECONDS):
                await client.list_tools()
        except (TimeoutError, MCPError, ValueError, RuntimeError) as error:
            self.retire(_describe(error))
        self.suspect = False
        return not self.retired

    def retire(self, failure: str = "") -> None:
        self._failure = self._failure or failure
        self.retired = True
        self._wake.set()

    async def close(self) -> None:
        """Close at once, whatever is in flight."""
        self.retire("it was closed")
        if self._client is None and not self._closing:
            self._task.cancel()
        self._closing = True
        await asyncio.wait([self._task])

    @contextlib.asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        variables = {**self.server.variables, **self.server.secrets}
        if self.server.kind != "http":
            yield self.new_process().streams(shlex.split(self.server.target), variables)
            return
        async with await asyncio.to_thread(http_client, variables) as http:
            yield streamable_http_client(
                self.server.target,
                http_client=http,
                max_sse_event_size=MAX_MESSAGE_BYTES,
                keep_open_on_network_error=True,
            )

    def new_process(self) -> ServerProcess:
        return ServerProcess(awaited=lambda: self._calls > 0 and self._client is not None, ended=self.retire)

    async def _own(self) -> None:
        try:
            async with (
                asyncio.timeout(START_SECONDS) as limit,
                self.transport() as transport,
                Client(
                    transport,
                    client_info=Implementation(name="XGEN", version="1"),
                    middleware=[mend_listing],
                    validate_tool_results=False,
                    cache=None,
                ) as client,
            ):
                self._tools = await list_tools(client)
                limit.reschedule(None)
                self._client, self._last_used = client, time.monotonic()
                self._settled.set()
                await self._watch()
                limit.reschedule(asyncio.get_running_loop().time() + CLOSE_SECONDS)
        except Exception as error:
            self.retire(_describe(error))

    def _finish(self, _: object) -> None:
        self.retire()
        self._settled.set()
        _open.discard(self)

    async def _watch(self) -> None:
        while not self._closing and (self._calls or not self.retired):
            self._wake.clear()
            left = self._last_used + self.server.idle_seconds - time.monotonic()
            try:
                await asyncio.wait_for(self._wake.wait(), min(max(left, 0.5), CHECK_EVERY_SECONDS))
            except TimeoutError:
                if self._calls > 0:
                    continue
                if time.monotonic() - self._last_used >= self.server.idle_seconds:
                    self.retire()
                else:
                    await self.answers()

    def _refusal(self, error: MCPError) -> XgenError:
        name, detail = self.server.name, self.server.redact(error.message)[:DETAIL_CHARS]
        message, ko = f"{name} refused the call: {detail}", f"{name} 호출 오류: {detail}"
        if (status := http_status(error)) == TOO_MANY:
            return RateLimited(message, ko=ko, retry_after=error.data.get("retry_after"))
        kind = TransientError if error.code == INTERNAL_ERROR and status not in NOT_LET_IN else UserError
        return kind(message, ko=ko, code="mcp.refused")

    def _error(self, english: str, korean: str, code: str, sent: bool = True) -> TransientError:
        name, detail = self.server.name, self.server.redact(self._failure)[:DETAIL_CHARS]
        return TransientError(
            f"The MCP server {name} {english}: {detail}", ko=f"MCP 서버 {name}{korean}: {detail}", code=code, sent=sent
        )


def _reporter(show: Progress) -> ProgressFnT:
    async def report(progress: float, total: float | None, message: str | None) -> None:
        scale = 100 / total if total and progress % 1 else 1  # servers also count in fractions, as from 0 to 1
        show(round(progress * scale), round(total * scale) if total else None)

    return report


def _describe(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    return " ".join(str(error.__cause__ or error).split()) or type(error.__cause__ or error).__name__


@on_close
async def close_all() -> None:
    await asyncio.gather(*(session.close() for session in list(_open)))
