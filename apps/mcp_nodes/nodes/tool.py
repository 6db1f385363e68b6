from typing import Any

from apps.common.lazy import load
from apps.mcp_nodes.arguments import tool_arguments
from apps.mcp_nodes.catalogue import cap_for_model, usable_server
from apps.mcp_nodes.page_links import page_links
from apps.mcp_nodes.results import result_data, result_files, result_text
from apps.workflows.sdk import Context, Effect, File, NodeOutputs, NodeParams, UserError, node, param

LOG_CHARS = 500
ERROR_CHARS = 2000


class Params(NodeParams):
    server: str = param(("Server", "서버"), widget="mcp_server", embed="off", min_length=1, max_length=100)
    tool: str = param(("Tool", "도구"), widget="mcp_tool", embed="off", min_length=1)
    arguments: dict[str, Any] = param(("Arguments", "인수"), {}, widget="mcp_arguments")
    safe_to_repeat: bool = param(
        ("Safe to repeat", "반복해도 안전"),
        False,
        help=(
            "The tool only reads, so a failed or interrupted call may be tried again.",
            "읽기만 하는 도구이므로 실패하거나 중단된 호출을 다시 시도해도 됩니다.",
        ),
        embed="off",
    )


class Outputs(NodeOutputs):
    text: str
    for_model: str  # `text`, cut to the server's limit
    data: Any
    files: list[File]


@node(
    "mcp.tool",
    title=("MCP tool", "MCP 도구"),
    ko="등록된 MCP 서버의 도구를 호출합니다.",
    category="mcp",
    icon="plug-connected",
    keywords=("browser", "playwright", "scrape", "screenshot", "브라우저", "크롤링", "스크린샷"),
    summary=("server", "tool"),
    effect=lambda params: Effect.READ if params.get("safe_to_repeat") is True else Effect.UNSAFE,
    remote=True,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Call a tool of a registered MCP server."""
    server = await usable_server(ctx.user_id, params.server)
    ctx.hide(*server.secret_forms)
    tool = server.tool(params.tool)
    arguments = tool_arguments(params.arguments, tool.input_schema)
    if server.kind == "playwright":
        result = await (await load("apps.mcp_nodes.station.run_browsers")).call_tool(ctx, server, tool.name, arguments)
    else:
        pool = await load("apps.mcp_nodes.station.pool")
        result = await pool.call_tool(server, tool.name, arguments, ctx.progress)
    # Redacted before it is cut, since half a secret would not be recognised.
    text = server.redact(result_text(result))
    ctx.log(text if len(text) <= LOG_CHARS else f"{text[:LOG_CHARS]}… ({len(text):,} characters)")
    if result.is_error:
        detail = cap_for_model(text, ERROR_CHARS)
        raise UserError(f"{tool.name} failed: {detail}", ko=f"{tool.name} 실패: {detail}", code="mcp.tool_failed")
    return Outputs(
        text=text,
        for_model=cap_for_model(text, server.max_model_chars),
        data=page_links(text) if server.kind == "playwright" else result_data(result, text),
        files=await result_files(result, tool.name, ctx.files),
    )
