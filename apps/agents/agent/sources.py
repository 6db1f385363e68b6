"""From the tools that an author lists to those that the agent holds. Their schemas come from their declarations."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from apps.agents.agent.tool import AgentTool, by_name
from apps.agents.agent.tool_params import ToolSource
from apps.common import exact_json
from apps.common.lazy import load
from apps.mcp_nodes.catalogue import McpTool, Server, cap_for_model, usable_server
from apps.mcp_nodes.input_schema import input_schema
from apps.mcp_nodes.models import DEFAULT_MODEL_CHARS
from apps.search.nodes.hybrid import Params as SearchParams
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.runtime.submission import published
from apps.workflows.sdk import Context, UserError
from apps.workflows.sdk.handles import handle_ids

if TYPE_CHECKING:
    from apps.mcp_nodes.endpoint.calls import Builtin


async def gather_tools(sources: Sequence[ToolSource], ctx: Context) -> dict[str, AgentTool]:
    tools = []
    for index, source in enumerate(sources):
        try:
            tools += await BUILDERS[source.kind](source, ctx)
        except UserError as error:
            error.field = f"tools.{index}"
            raise
    return by_name(tools)


def for_model(result: Any) -> str:
    return cap_for_model(result if isinstance(result, str) else exact_json.dumps(result), DEFAULT_MODEL_CHARS)


async def search_tools(source: ToolSource, ctx: Context) -> list[AgentTool]:
    async def call(ctx: Context, key: str, arguments: dict[str, Any]) -> str:
        found = await ctx.run_node(key, "search.hybrid", {**arguments, "collection": source.collection})
        return for_model(found["context"] or "Nothing was found.")

    schema = _part_of(SearchParams.model_json_schema(), ["query", "limit"])
    description = f"Search the documents in “{source.collection}”. {source.description}".strip()
    return [AgentTool(f"search_{source.collection}", source.collection, description, schema, call, source.asks(False))]


async def mcp_tools(source: ToolSource, ctx: Context) -> list[AgentTool]:
    server = await usable_server(ctx.user_id, source.server)
    return [_mcp_tool(source, server, server.tool(name)) for name in source.tools or server.tools]


def _mcp_tool(source: ToolSource, server: Server, tool: McpTool) -> AgentTool:
    async def call(ctx: Context, key: str, arguments: dict[str, Any]) -> str:
        params = {"server": server.name, "tool": tool.name, "arguments": arguments, "safe_to_repeat": tool.read_only}
        result = await ctx.run_node(key, "mcp.tool", params)
        files = "".join(f"\n[Saved as the file {file['name']}]" for file in result["files"])
        return cap_for_model(result["text"], server.max_model_chars) + files

    title = f"{server.name}: {tool.title or tool.name}"
    return AgentTool(tool.name, title, tool.description, tool.input_schema, call, source.asks(not tool.read_only))


async def workflow_tools(source: ToolSource, ctx: Context) -> list[AgentTool]:
    async def call(ctx: Context, key: str, arguments: dict[str, Any]) -> str:
        files = [arguments.get(item.name) for item in target.inputs if item.type == "file"]
        await _require_readable(ctx, *files, *handle_ids(arguments))
        return for_model(await ctx.run_workflow(key, source.workflow, arguments))

    target = await published(ctx.user_id, source.workflow)
    description = f"{target.name}. {source.description or target.plan.document.description}".strip()
    asks = source.asks(any(node.changes_outside for node in target.plan.top))
    return [AgentTool(target.name, target.name, description, input_schema(target.inputs), call, asks)]


async def table_tools(source: ToolSource, ctx: Context) -> list[AgentTool]:
    return [_table_tool(source, builtin) for builtin in (await load("apps.mcp_nodes.endpoint.tables")).BUILTINS]


def _table_tool(source: ToolSource, builtin: "Builtin") -> AgentTool:
    async def call(ctx: Context, key: str, arguments: dict[str, Any]) -> str:
        await _require_readable(ctx, arguments.get("source"))
        answer = await ctx.run_node(key, "mcp.table_data", {**arguments, "action": builtin.name.removeprefix("table_")})
        table = answer.pop("table", None)
        return for_model(answer | ({"id": table["id"]} if table else {}))

    # It keeps to its conversation's storage.
    names = [name for name in builtin.schema["properties"] if name not in ("temp_storage_id", "reading")]
    schema = _part_of(builtin.schema, names)
    if "source" in names:
        schema["properties"]["source"]["type"] = "string"
    return AgentTool(builtin.name, builtin.title, builtin.description, schema, call, source.asks(False))


def _part_of(schema: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """The arguments that the model chooses, without what is there for forms."""
    properties = {name: {k: v for k, v in schema["properties"][name].items() if k != "x-ui"} for name in names}
    required = [name for name in schema["required"] if name in names]
    return {"properties": properties, "required": required, "additionalProperties": False}


async def _require_readable(ctx: Context, *file_ids: str | None) -> None:
    """The run may open its publisher's files, but the model must not do so at another user's word."""
    for file_id in filter(None, file_ids):
        await StoredFiles(ctx.caller_id).describe(file_id)


BUILDERS = {"search": search_tools, "mcp": mcp_tools, "workflow": workflow_tools, "table_data": table_tools}
