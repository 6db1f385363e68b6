"""Saving a server. Only a server that answers is saved, together with the tools that it offers."""

from django.db import IntegrityError, transaction

from apps.accounts.audit import audit
from apps.accounts.models import User
from apps.common import signals
from apps.common.db import db
from apps.common.errors import Conflict, TransientError, UserError
from apps.common.lazy import load
from apps.connections.secrecy import decrypt, encrypt
from apps.mcp_nodes.catalogue import Server
from apps.mcp_nodes.models import McpServer
from apps.mcp_nodes.schemas import McpServerIn


def stored_secrets(row: McpServer) -> dict[str, str]:
    try:
        return decrypt(row.secrets) if row.secrets else {}
    except UserError:  # saved under another key, so they must be entered again
        return {}


async def save_server(user: User, row: McpServer, body: McpServerIn) -> None:
    body.check()
    is_new, stored = row._state.adding, stored_secrets(row)
    # A secret is bound to where it was meant to go.
    kept = stored if (row.kind, row.target) == (body.kind, body.target) else {}
    secrets = {name: kept.get(name, "") if value is None else value for name, value in body.secrets.items()}
    if missing := ", ".join(name for name, value in secrets.items() if not value):
        raise UserError(
            f"Enter the value of {missing}. A stored secret is not carried to another command or address.",
            ko=f"{missing}의 값을 입력하세요. 저장된 비밀 값은 다른 명령이나 주소로 옮겨지지 않습니다.",
            field="secrets",
        )
    before = (row.kind, row.target, row.variables, stored, row.idle_seconds)
    for name in ("name", "kind", "target", "variables", "max_model_chars", "idle_seconds"):
        setattr(row, name, getattr(body, name))
    row.secrets = encrypt(secrets)
    if before != (row.kind, row.target, row.variables, secrets, row.idle_seconds):
        row.revision += 1
        if before[:4] != (row.kind, row.target, row.variables, secrets):
            await list_again(row)
    offered = [tool["name"] for tool in row.tools if not tool["problem"]]
    if body.allowed_tools is not None:
        if unknown := ", ".join(sorted(set(body.allowed_tools) - set(offered))):
            raise UserError(
                f"The server does not offer {unknown}.", ko=f"서버에 없는 도구입니다: {unknown}", field="allowed_tools"
            )
        row.allowed_tools = body.allowed_tools
    elif is_new and row.kind == McpServer.Kind.PLAYWRIGHT:
        row.allowed_tools = offered
    await db(_store, user, row, "mcp_server.create" if is_new else "mcp_server.change")


async def restart_server(user: User, row: McpServer) -> None:
    """Read its tools again, and replace its connections in every process."""
    row.revision += 1
    await list_again(row)
    await db(_store, user, row, "mcp_server.restart")


async def list_again(row: McpServer) -> None:
    pool = await load("apps.mcp_nodes.station.pool")
    try:
        tools = await pool.discover(Server.of(row))
    except TransientError as error:
        raise UserError(error.message, ko=error.ko, code=error.code, field="target") from None
    row.tools = [tool.model_dump() for tool in tools]


def _store(user: User, row: McpServer, action: str) -> None:
    try:
        with transaction.atomic():
            replaced = McpServer.objects.filter(pk=row.pk, revision__lt=row.revision).exists()
            row.save(force_update=not row._state.adding)
            audit(user, action, row.id, name=row.name, kind=row.kind, allowed_tools=row.allowed_tools)
    except IntegrityError:
        raise Conflict(
            f"A server named “{row.name}” exists already.", ko=f"“{row.name}” 서버가 이미 있습니다.", field="name"
        ) from None
    if replaced:
        signals.send("mcp.retire", row.id)
