"""Each run's own browser, from its first browser step until it ends. It stays open while the run waits for a person."""

import asyncio
import re
import time
from typing import Any

from django.conf import settings
from mcp.types import CallToolResult

from apps.common.db import db
from apps.common.errors import UserError
from apps.common.hooks import spawn
from apps.connections.breakers import protected
from apps.mcp_nodes.catalogue import Server
from apps.mcp_nodes.station.browser import BrowserSession, check_arguments
from apps.workflows.models import Run, Step
from apps.workflows.sdk import Context

KEEP_SECONDS = 3600
LOOK_SECONDS = 2

_slots = asyncio.Semaphore(settings.MCP_BROWSERS)
_browsers: dict[tuple[str, str], "RunBrowser"] = {}


class RunBrowser:
    def __init__(self, run_id: str, server: Server) -> None:
        self.run_id, self.server = run_id, server
        self.turn = asyncio.Lock()
        self.has_slot = False
        self.session: BrowserSession | None = None
        self.navigators: set[str] = set()  # the loop items that have opened a page
        self.page_of: str | None = None  # the one whose page is showing
        self.left_at: float | None = None  # when its run left this worker, until it uses the browser again

    async def call(self, ctx: Context, tool: str, arguments: dict[str, Any]) -> CallToolResult:
        item = _loop_item(ctx.key)
        left_at, self.left_at = self.left_at, None
        if self.session and not await self._is_usable(self.session, left_at):
            await self._close_session()
        if "url" in arguments:
            self.navigators.add(item)
            self.page_of = None  # until it has opened
        else:
            self._require_own_page(item)
        if not self.has_slot:
            if _slots.locked():
                ctx.log("Waiting for another run's browser to close.")
            self.has_slot = await _slots.acquire()
        async with protected(self.server.dependency):
            self.session = self.session or BrowserSession(self.server)
            result = await self.session.call(tool, arguments)
        if "url" in arguments and not result.is_error:
            self.page_of = item
        return result

    async def _is_usable(self, session: BrowserSession, left_at: float | None) -> bool:
        if left_at and await db(self._browsed_elsewhere, left_at):
            return False
        return not session.retired and (not session.suspect or await session.answers())

    def _browsed_elsewhere(self, since: float) -> bool:
        """If so, the page that was kept here is no longer the one that the run is on."""
        later = Step.objects.filter(run_id=self.run_id, type="mcp.tool", started_at__gt=since, ended_at__isnull=False)
        name = self.server.name
        return any((inputs or {}).get("server", name) == name for inputs in later.values_list("inputs", flat=True))

    def _require_own_page(self, item: str) -> None:
        """Reading a blank page, or another item's, would be a wrong result that looks right."""
        if self.page_of is None:
            raise UserError(
                "No page is open: none has loaded, or the browser closed while the run waited. "
                "Call browser_navigate, and repeat what was done on the page.",
                ko="열린 페이지가 없습니다. 아직 열지 못했거나 실행이 대기하는 동안 브라우저가 닫혔습니다. "
                "browser_navigate를 호출하고 그 페이지에서 한 작업을 다시 하세요.",
                code="mcp.no_page",
            )
        if not self.page_of.startswith(item) and not item.startswith(self.page_of) and item in self.navigators:
            raise UserError(
                "Another loop item has opened a different page. Set the loop to run one item at a time.",
                ko="반복의 다른 항목이 다른 페이지를 열었습니다. 반복을 한 번에 하나씩 실행하도록 설정하세요.",
                code="mcp.page_taken",
            )

    async def leave(self) -> None:
        self.left_at = time.time()
        spawn(self._keep_while_waiting(self.left_at))

    async def _keep_while_waiting(self, left_at: float) -> None:
        """The run's row says only a moment later whether it has ended or waits."""
        status_now = Run.objects.filter(pk=self.run_id).values_list("status", flat=True).first
        try:
            while self.left_at == left_at and self.page_of is not None and time.time() < left_at + KEEP_SECONDS:
                await asyncio.sleep(min(0.02 + time.time() - left_at, LOOK_SECONDS))
                if (status := await db(status_now)) in (None, *Run.FINAL):
                    break
                if status != Run.Status.RUNNING and self.left_at == left_at:
                    self._give_up_slot()
                    newer = [b for b in _browsers.values() if not b.has_slot and (b.left_at or 0) > left_at]
                    if len(newer) >= settings.MCP_BROWSERS:
                        break
        finally:
            if self.left_at == left_at:
                del _browsers[self.run_id, self.server.id]
                try:
                    await self._close_session()
                finally:
                    self._give_up_slot()

    async def _close_session(self) -> None:
        session, self.session, self.page_of = self.session, None, None
        if session:
            await session.close()

    def _give_up_slot(self) -> None:
        if self.has_slot:
            self.has_slot = False
            _slots.release()


def _loop_item(step_key: str) -> str:
    """The "teams:2/members:0/" of a step within loops, or "" outside them."""
    match = re.match(r".*:\d+/", step_key)
    return match[0] if match else ""


async def call_tool(ctx: Context, server: Server, tool: str, arguments: dict[str, Any]) -> CallToolResult:
    check_arguments(arguments)
    key = (ctx.run_id, server.id)
    browser = _browsers.get(key) or _browsers.setdefault(key, RunBrowser(ctx.run_id, server))
    ctx.on_release(f"browser:{server.id}", browser.leave)
    async with browser.turn:
        return await browser.call(ctx, tool, arguments)
