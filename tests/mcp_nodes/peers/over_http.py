"""A server of the official SDK on streamable HTTP: `over_http.py PORT`."""

import asyncio
import sys

from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("over-http", log_level="ERROR")


@server.tool()
def header(name: str, ctx: Context) -> str:
    return ctx.request_context.request.headers.get(name, "")


@server.tool()
async def pause(seconds: float) -> str:
    await asyncio.sleep(seconds)
    return "awake"


server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
