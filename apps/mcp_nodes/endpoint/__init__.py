"""XGEN as an MCP server, at /mcp. The SDK is loaded by the first caller who has a valid token."""

from collections.abc import Awaitable
from typing import Any

from apps.accounts.authentication import bearer_token, identify
from apps.accounts.headers import Application
from apps.common import exact_json
from apps.common.errors import XgenError
from apps.common.lazy import load


def with_mcp_endpoint(application: Application) -> Application:
    def route(scope: Any, receive: Any, send: Any) -> Awaitable[None]:
        return (_endpoint if scope["path"] in ("/mcp", "/mcp/") else application)(scope, receive, send)

    return route


async def _endpoint(scope: Any, receive: Any, send: Any) -> None:
    # Tokens only. No page can make a browser send one, so there is no origin or CSRF token to check.
    token = bearer_token(dict(scope["headers"]).get(b"authorization", b"").decode("latin-1"))
    try:
        user = await identify(token, {})
    except XgenError as error:
        headers = [(b"content-type", b"application/json"), (b"www-authenticate", b"Bearer")]
        await send({"type": "http.response.start", "status": error.http_status, "headers": headers})
        await send({"type": "http.response.body", "body": exact_json.dump_bytes({"error": error.as_dict()})})
        return
    await (await load("apps.mcp_nodes.endpoint.server")).serve(user, scope, receive, send)
