"""The HTTP client of a connection. The SDK reports every refusal alike, so the status is passed on as an MCP error."""

import httpx2
from mcp.shared.exceptions import MCPError
from mcp.types import INTERNAL_ERROR

from apps.connections.responses import retry_after

STATUS = "xgen/status"
NOT_LET_IN = (401, 403)
TOO_MANY = 429


class _Transport(httpx2.AsyncHTTPTransport):
    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        response = await super().handle_async_request(request)
        status = response.status_code
        if request.method != "POST" or status not in (*NOT_LET_IN, TOO_MANY, 502, 503, 504):
            return response
        await response.aclose()
        advice = ". Check the key in its headers." if status in NOT_LET_IN else ""
        data = {STATUS: status, "retry_after": retry_after(response.headers)}
        error = {"code": INTERNAL_ERROR, "message": f"HTTP {status} {response.reason_phrase}{advice}", "data": data}
        return httpx2.Response(status, json={"jsonrpc": "2.0", "id": None, "error": error})


def http_client(headers: dict[str, str]) -> httpx2.AsyncClient:
    """It blocks, to read the system's certificates."""
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=20)
    return httpx2.AsyncClient(
        headers=headers,
        timeout=httpx2.Timeout(None, connect=10),
        transport=_Transport(limits=limits, trust_env=False),
        trust_env=False,
    )


def http_status(error: MCPError) -> int | None:
    return error.data.get(STATUS) if isinstance(error.data, dict) else None
