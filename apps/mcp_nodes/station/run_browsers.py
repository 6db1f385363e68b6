"""Each run's own browser, from its first browser step until it leaves the worker."""

import asyncio
import re
from typing import Any

from django.conf import settings
from mcp.types import CallToolResult

from apps.common.errors import UserError
from apps.connections.breakers import protected
from apps.mcp_nodes.catalogue import Server
from apps.mcp_nodes.station.browser import BrowserSession, check_arguments
from apps.workflows.sdk import Context

_slots = asyncio.Semaphore(settings.MCP_BROWSERS)
_browsers: dict[tuple[str, str], "RunBrowser"] = {}


class RunBrowser:
    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.has_slot = False
        self.session: BrowserSession | None = None
        self.navigators: set[str] = set()  # the loop items that have opened a page
        self.page_of = ""  # the one whose page is showing

    async def call(self, ctx: Context, server: Server, tool: str, arguments: dict[str, Any]) -> CallToolResult:
        item = _loop_item(ctx.key)
        if self.session and (self.session.retired or (self.session.suspect and not await self.session.answers())):
            await self.session.close()
            self.session = None
        if "url" in arguments:
            self.navigators.add(item)
            self.page_of = item
        else:
            self._require_own_page(item)
        if not self.has_slot:
            if _slots.locked():
                ctx.log("Waiting for another run's browser to close.")
            self.has_slot = await _slots.acquire()
        async with protected(server.dependency):
            self.session = self.session or BrowserSession(server)
            return await self.session.call(tool, arguments)

    def _require_own_page(self, item: str) -> None:
        """Reading a blank page, or another item's, would be a wrong result that looks right."""
        if self.session is None:
            raise UserError(
                "No page is open. Call browser_navigate first. A browser closes when its run pauses or moves.",
                ko="열린 페이지가 없습니다. 먼저 browser_navigate를 호출하세요. 실행이 멈추면 브라우저가 닫힙니다.",
                code="mcp.no_page",
            )
        if not self.page_of.startswith(item) and not item.startswith(self.page_of) and item in self.navigators:
            raise UserError(
                "Another loop item has opened a different page. Set the loop to run one item at a time.",
                ko="반복의 다른 항목이 다른 페이지를 열었습니다. 반복을 한 번에 하나씩 실행하도록 설정하세요.",
                code="mcp.page_taken",
            )

    async def close(self) -> None:
        try:
            if self.session:
                await self.session.close()
        finally:
            if self.has_slot:
                _slots.release()


def _loop_item(step_key: str) -> str:
    """The "teams:2/members:0/" of a step within loops, or "" outside them."""
    match = re.match(r".*:\d+/", step_key)
    return match[0] if match else ""


async def call_tool(ctx: Context, server: Server, tool: str, arguments: dict[str, Any]) -> CallToolResult:
    check_arguments(arguments)
    key = (ctx.run_id, server.id)
    if key not in _browsers:
        _browsers[key] = RunBrowser()
        ctx.on_release(f"browser:{server.id}", lambda: _browsers.pop(key).close())
    browser = _browsers[key]
    async with browser.turn:
        return await browser.call(ctx, server, tool, arguments)
