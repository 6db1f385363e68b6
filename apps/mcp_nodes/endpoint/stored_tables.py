"""Stored tables as sources for TableData, since an MCP client cannot upload a file."""

from typing import Any

from apps.accounts.access import permitted
from apps.accounts.models import User
from apps.common.db import db
from apps.mcp_nodes.endpoint.calls import NO_ARGUMENTS, Builtin, Call
from apps.tables.models import StoredTable
from apps.workflows.runtime.files import StoredFiles


def files_holding(user: User, source: object) -> StoredFiles:
    """A stored table that is shared with the user is read as its file's owner."""
    shared = permitted(user, "use", StoredTable).filter(blob_id=source if str(source).isalnum() else "")
    return StoredFiles(shared.values_list("blob__owner_id", flat=True).first() or user.pk)


async def _list(call: Call) -> dict[str, Any]:
    tables = await db(lambda: list(permitted(call.user, "use", StoredTable).order_by("name")))
    return {"tables": [{"name": t.name, "id": t.blob_id, "columns": t.columns, "total": t.row_count} for t in tables]}


BUILTINS = [
    Builtin(
        "list_stored_tables",
        "List stored tables",
        "The stored tables that you may read. To query one, give its id to table_load as `source`.",
        NO_ARGUMENTS,
        _list,
    )
]
