"""The Playwright preset: a server whose browser can only read and work web pages, through the egress guard."""

import asyncio
import contextlib
import json
import os
import re
import shlex
import shutil
from collections import deque
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from mcp.types import CallToolResult, TextContent

from apps.common.errors import UserError, XgenError
from apps.connections.egress import Endpoint
from apps.mcp_nodes.catalogue import McpTool, Server
from apps.mcp_nodes.station.proxy import NOWHERE, guarded_proxy
from apps.mcp_nodes.station.session import Progress, Session

# Named one by one, so that a tool that a later version adds stays off. None runs code or touches local files.
SAFE_TOOLS = {
    f"browser_{name}"
    for name in (
        *("navigate", "navigate_back", "tabs", "resize", "wait_for", "snapshot", "find", "take_screenshot"),
        *("click", "hover", "drag", "type", "press_key", "fill_form", "select_option", "handle_dialog"),
        *("console_messages", "network_requests", "network_request"),
    )
}
FILE_ARGUMENT = "filename"
OPTIONS = (
    *("--headless", "--isolated", "--no-webmcp", "--image-responses", "allow", "--codegen", "none"),
    *("--timeout-action", "30000", "--timeout-navigation", "30000"),
    *("--proxy-bypass", "<-loopback>"),  # Chromium would otherwise reach loopback directly
)
# Chromium calls its maker even when told to stay quiet, as with the fields of each form. These send that nowhere.
MAKERS_SERVICES = ("autofill-server-url", "gaia-url", "gcm-checkin-url", "component-updater=url-source")
BROWSER_ARGUMENTS = (
    *("--disable-quic", "--webrtc-ip-handling-policy=disable_non_proxied_udp"),  # UDP would go around the proxy
    *(f"--{service}=https://{NOWHERE}/" for service in MAKERS_SERVICES),
)
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
SNAPSHOT_LINK = re.compile(r"^- \[Snapshot\]\((?:\./)?(page-[\w.-]+\.yml)\)$", re.MULTILINE)


class BrowserSession(Session):
    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self._refusals: deque[XgenError] = deque(maxlen=1)
        self._folder = Path()

    @contextlib.asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        async with guarded_proxy(lambda error: self._refusals.append(error)) as proxy:
            process = self.new_process()
            self._folder = process.folder
            config = process.folder / "config.json"
            config.write_text(json.dumps({"browser": {"launchOptions": {"args": BROWSER_ARGUMENTS}}}))
            command = shlex.split(self.server.target)
            browser = next(filter(None, map(shutil.which, BROWSERS)), None)
            if browser and not any(word.startswith(("--executable-path", "--browser")) for word in command):
                command += ["--executable-path", browser]
            # Chromium's sandbox cannot start as root.
            command += ["--no-sandbox"] if os.geteuid() == 0 else []
            command += [*OPTIONS, "--config", str(config), "--output-dir", ".", "--proxy-server", proxy]
            yield process.streams(command, {**self.server.variables, **self.server.secrets})

    def offered_tools(self) -> list[McpTool]:
        tools = [tool for tool in super().offered_tools() if tool.name in SAFE_TOOLS]
        for tool in tools:
            tool.input_schema.get("properties", {}).pop(FILE_ARGUMENT, None)
        return tools

    async def call(self, tool: str, arguments: dict[str, Any], progress: Progress | None = None) -> CallToolResult:
        self._refusals.clear()
        result = await super().call(tool, arguments, progress)
        for part in result.content:
            if isinstance(part, TextContent):
                if result.is_error and self._refusals and "ERR_SOCKS_CONNECTION_FAILED" in part.text:
                    # A site that is down says nothing about this server, so it must not count against its breaker.
                    cause = self._refusals[0]
                    raise UserError(cause.message, ko=cause.ko, code=cause.code, field="arguments")
                part.text = await asyncio.to_thread(SNAPSHOT_LINK.sub, self._read_snapshot, part.text)
        return result

    def _read_snapshot(self, link: re.Match[str]) -> str:
        """After an action the server saves the page's text to a file, which nobody else could open."""
        path = self._folder / link[1]
        if not path.is_file():
            return link[0]
        text = path.read_text(errors="replace")
        path.unlink()
        return f"```yaml\n{text}\n```"


def check_arguments(arguments: dict[str, Any]) -> None:
    if FILE_ARGUMENT in arguments:
        raise UserError(
            f"The browser cannot save local files. Leave out “{FILE_ARGUMENT}”.",
            ko=f"브라우저는 로컬 파일을 저장할 수 없습니다. “{FILE_ARGUMENT}” 인수를 빼세요.",
            field="arguments",
        )
    try:
        if "url" in arguments:
            Endpoint.of_url(str(arguments["url"]))
    except ValueError:
        raise UserError(
            "The browser opens only full addresses that start with https:// or http://.",
            ko="브라우저는 https:// 또는 http://로 시작하는 전체 주소만 열 수 있습니다.",
            field="arguments",
        ) from None
