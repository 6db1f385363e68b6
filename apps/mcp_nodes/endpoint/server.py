"""The SDK's server. It keeps no sessions, so any web process can answer any request."""

import asyncio
import logging
import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import Any

from django.conf import settings
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS, CallToolRequestParams, CallToolResult, ListToolsResult, TextContent

from apps.accounts.models import User
from apps.common import exact_json
from apps.common.db import db
from apps.common.errors import UserError, XgenError
from apps.common.hooks import on_close, spawn
from apps.mcp_nodes.arguments import as_float
from apps.mcp_nodes.endpoint import searching, stored_tables, tables, workflows
from apps.mcp_nodes.endpoint.calls import Call

logger = logging.getLogger(__name__)

BUILTINS = {
    builtin.name: builtin for part in (workflows, searching, stored_tables, tables) for builtin in part.BUILTINS
}
INTERACTION_HEADER = "X-Interaction-Id"


@dataclass
class Caller:
    user: User
    body: list[bytes] = field(default_factory=list)


async def serve(user: User, scope: Any, receive: Any, send: Any) -> None:
    caller = Caller(user)

    async def receive_and_keep() -> Any:
        message = await receive()
        caller.body.append(message.get("body", b""))
        return message

    manager = await asyncio.shield(_manager())
    await manager.handle_request({**scope, "caller": caller}, receive_and_keep, send)


@cache
def _manager() -> asyncio.Future[StreamableHTTPSessionManager]:
    """Daphne has no lifespan events, so a task of ours keeps the manager running."""
    started = asyncio.get_running_loop().create_future()
    # Without `get_tool_input_schema`, the SDK would list every workflow before each call.
    server = Server("XGEN", on_list_tools=_list_tools, on_call_tool=_call_tool, get_tool_input_schema=lambda _: None)
    manager = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=settings.MAX_JSON_BYTES
    )
    stopping = asyncio.Event()

    async def keep_running() -> None:
        async with manager.run():
            started.set_result(manager)
            await stopping.wait()

    @on_close
    async def stop() -> None:
        stopping.set()

    spawn(keep_running())
    return started


async def _list_tools(context: Any, _: object) -> ListToolsResult:
    published = await db(workflows.workflow_tools, context.request.scope["caller"].user)
    return ListToolsResult(tools=[*published, *(builtin.tool for builtin in BUILTINS.values())])


async def _call_tool(context: Any, params: CallToolRequestParams) -> CallToolResult:
    if params.name not in BUILTINS and not re.fullmatch(workflows.PREFIX + "[0-9a-f]{32}", params.name):
        raise MCPError(INVALID_PARAMS, f"There is no tool “{params.name[:100]}”.")
    try:
        call, builtin = _read_call(context.request), BUILTINS.get(params.name)
        answer = await (builtin.perform(call) if builtin else workflows.run_workflow(params.name, call))
    except XgenError as error:
        return CallToolResult(content=[TextContent(text=error.message)], is_error=True)
    except Exception:
        logger.exception("The MCP tool %r failed", params.name)
        return CallToolResult(content=[TextContent(text="XGEN failed. Its log has the cause.")], is_error=True)
    return CallToolResult(
        content=[TextContent(text=exact_json.dumps(answer))],
        structured_content=_as_floats(answer),
        is_error=answer.get("status") in ("failed", "cancelled"),
    )


def _read_call(request: Any) -> Call:
    caller: Caller = request.scope["caller"]
    try:
        # Read again, because the SDK has rounded its numbers to floats.
        arguments = exact_json.loads(b"".join(caller.body))["params"].get("arguments") or {}
    except exact_json.DecodeError as error:
        raise UserError(f"The arguments are not valid JSON: {error}") from None
    return Call(caller.user, arguments, request.headers.get(INTERACTION_HEADER, "")[:200] or None)


def _as_floats(value: Any) -> Any:
    """The SDK can write a decimal only as a float. One that a float would round goes as text."""
    if isinstance(value, Decimal):
        return str(value) if (number := as_float(value)) is None else number
    if isinstance(value, dict):
        return {key: _as_floats(item) for key, item in value.items()}
    return [_as_floats(item) for item in value] if isinstance(value, list) else value
