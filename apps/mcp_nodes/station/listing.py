"""Reading a server's list of tools, so that one odd tool does not hide the others."""

from typing import Any

from mcp import Client
from mcp.types import Tool
from pydantic import ValidationError

from apps.common import exact_json
from apps.mcp_nodes.catalogue import McpTool

MAX_PAGES = 100
PROBLEM = "xgen/problem"


async def mend_listing(message: Any, call_next: Any) -> Any:
    """Client middleware. The SDK refuses the whole list if any tool in it is malformed."""
    result = await call_next(message)
    if message.method == "tools/list" and isinstance(result.get("tools"), list):
        named = [tool for tool in result["tools"] if isinstance(tool, dict) and isinstance(tool.get("name"), str)]
        result["tools"] = [_mended(tool) for tool in named]
    return result


def _mended(tool: dict[str, Any]) -> dict[str, Any]:
    schema = tool.get("inputSchema") or {}
    kept = {key: tool[key] for key in ("name", "title", "description", "annotations") if tool.get(key) is not None}
    try:
        kept["inputSchema"] = {**schema, "type": schema.get("type", "object")}
        Tool.model_validate(kept, by_name=False)
        if _is_object_schema(kept["inputSchema"]):
            return kept
    except (ValidationError, TypeError, AttributeError):
        pass
    problem = "The server describes this tool in a form that is not valid MCP."
    return {"name": tool["name"], "inputSchema": {"type": "object"}, "_meta": {PROBLEM: problem}}


def _is_object_schema(schema: dict[str, Any]) -> bool:
    properties, required = schema.get("properties", {}), schema.get("required", [])
    return (
        schema["type"] == "object"
        and all(isinstance(part, dict | bool) for part in properties.values())
        and isinstance(required, list)
        and all(isinstance(name, str) for name in required)
    )


async def list_tools(client: Client) -> list[McpTool]:
    tools: dict[str, Tool] = {}
    cursor: str | None = None
    asked = set[str | None]()
    while cursor not in asked:  # None ends the list. Some servers say "" instead, and then start again.
        if len(asked) == MAX_PAGES:
            raise ValueError(f"its list of tools has more than {MAX_PAGES} pages")
        asked.add(cursor)
        page = await client.list_tools(cursor=cursor)
        tools.update((tool.name, tool) for tool in page.tools)
        cursor = page.next_cursor
    return [
        McpTool(
            name=tool.name,
            title=tool.title or (tool.annotations and tool.annotations.title) or "",
            description=tool.description or "",
            input_schema=exact_json.plain(tool.input_schema),
            read_only=bool(tool.annotations and tool.annotations.read_only_hint),
            problem=(tool.meta or {}).get(PROBLEM, ""),
        )
        for tool in tools.values()
    ]
