from functools import partial

from apps.common.db import db
from apps.common.hooks import Health, cleanup, health_source, name_checks
from apps.common.lazy import load
from apps.mcp_nodes.catalogue import Server, server_named
from apps.mcp_nodes.models import McpServer
from apps.mcp_nodes.table_data.storage import delete_expired

name_checks["mcp_server"] = lambda user_id, name, _: server_named(user_id, name)


@health_source
async def mcp_servers() -> list[Health]:
    rows = await db(lambda: list(McpServer.objects.order_by("name")))
    return [Health(row.name, "mcp", partial(_probe, row)) for row in rows]


async def _probe(row: McpServer) -> tuple[str, str]:
    return await (await load("apps.mcp_nodes.station.pool")).check(Server.of(row))


@cleanup
async def expire_temporary_tables() -> None:
    await db(delete_expired)
