from apps.accounts.access import fetch, permitted, require_admin, require_editor
from apps.accounts.audit import audit
from apps.accounts.authentication import Request
from apps.accounts.models import User
from apps.common import signals
from apps.common.api import Page, Router
from apps.common.db import db
from apps.mcp_nodes.catalogue import allowed_tools
from apps.mcp_nodes.models import McpServer
from apps.mcp_nodes.registration import restart_server, save_server, stored_secrets
from apps.mcp_nodes.schemas import McpServerIn, McpServerOut, McpSettings

router = Router(tags=["mcp"])


def _shown(row: McpServer, user: User) -> McpServerOut:
    settings = None
    if user.is_admin:
        settings = McpSettings(
            target=row.target,
            variables=row.variables,
            secrets=list(stored_secrets(row)),
            offered_tools=row.tools,
            allowed_tools=row.allowed_tools,
            idle_seconds=row.idle_seconds,
        )
    return McpServerOut(
        id=row.id,
        name=row.name,
        kind=row.kind,
        tools=allowed_tools(row),
        max_model_chars=row.max_model_chars,
        settings=settings,
    )


def _for_admin(user: User, id: str) -> McpServer:
    """A server is a command that this host runs, so no share lets anyone but an admin change it."""
    require_admin(user)
    return fetch(user, "manage", McpServer, pk=id)


@router.get("/mcp/servers", response=Page[McpServerOut])
def list_mcp_servers(request: Request) -> Page[McpServerOut]:
    """The servers that you may use, with their allowed tools. It starts none of them."""
    require_editor(request.auth)
    return Page(items=[_shown(row, request.auth) for row in permitted(request.auth, "use", McpServer).order_by("name")])


@router.post("/mcp/servers", response=McpServerOut)
async def register_mcp_server(request: Request, body: McpServerIn) -> McpServerOut:
    """Connects once to list its tools, and saves nothing if that fails."""
    require_admin(request.auth)
    row = McpServer(owner=request.auth)
    await save_server(request.auth, row, body)
    return _shown(row, request.auth)


@router.put("/mcp/servers/{id}", response=McpServerOut)
async def change_mcp_server(request: Request, id: str, body: McpServerIn) -> McpServerOut:
    row = await db(_for_admin, request.auth, id)
    await save_server(request.auth, row, body)
    return _shown(row, request.auth)


@router.post("/mcp/servers/{id}/restart", response=McpServerOut)
async def restart_mcp_server(request: Request, id: str) -> McpServerOut:
    """Lists its tools again and replaces its connections. A new tool is not allowed until you allow it."""
    row = await db(_for_admin, request.auth, id)
    await restart_server(request.auth, row)
    return _shown(row, request.auth)


@router.delete("/mcp/servers/{id}", response={204: None})
def delete_mcp_server(request: Request, id: str) -> None:
    row = _for_admin(request.auth, id)
    row.delete()
    audit(request.auth, "mcp_server.delete", id, name=row.name)
    signals.send("mcp.retire", id)
