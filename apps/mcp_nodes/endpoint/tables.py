"""TableData's actions, a tool each."""

from functools import partial
from typing import Any

from apps.common.db import db
from apps.mcp_nodes.endpoint.calls import Builtin, Call
from apps.mcp_nodes.endpoint.stored_tables import files_holding
from apps.mcp_nodes.table_data.actions import NEEDS, TableData
from apps.mcp_nodes.table_data.params import Params
from apps.mcp_nodes.table_data.storage import Storage
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.sdk import Interpolated

DEFAULT_STORAGE = "mcp"  # a client that names no conversation has no run either
DESCRIPTIONS = {
    "load": "Load an uploaded CSV, Excel, JSON or Parquet file, or a table that a run returned, by its id.",
    "save": "Save rows as a temporary table.",
    "list": "List the temporary tables, with their columns and row counts.",
    "describe": "The columns and row count of a temporary table.",
    "query": "Run SQL over the temporary tables. The whole result is kept under `name`; its first page is returned.",
    "page": "Read a page of a temporary table. Pass `next` as `cursor` until it is null.",
}


async def _perform(action: str, call: Call) -> dict[str, Any]:
    query = call.arguments.get("query")
    params = call.parsed(Params, action=action, query=Interpolated((str(query),)) if query else None)
    storage = Storage(call.user.pk, call.user.pk, params.temp_storage_id or call.interaction_id or DEFAULT_STORAGE)
    sources = await db(files_holding, call.user, params.source) if action == "load" else None
    answer = await TableData(StoredFiles(call.user.pk), storage, params, sources).perform()
    answer.pop("table", None)  # a handle is for the next node; here it would only repeat rows
    return answer


def _schema(action: str) -> dict[str, Any]:
    whole = Params.model_json_schema()
    properties = {
        name: field
        for name, field in whole["properties"].items()
        if name != "action" and action in field["x-ui"].get("show_if", {"action": [action]})["action"]
    }
    definitions = {"$defs": whole["$defs"]} if "reading" in properties else {}
    return {"type": "object", "properties": properties, "required": list(NEEDS[action]), **definitions}


BUILTINS = [
    Builtin(
        f"table_{action}",
        f"TableData: {action}",
        description,
        _schema(action),
        partial(_perform, action),
        read_only=action in ("list", "describe", "page"),
    )
    for action, description in DESCRIPTIONS.items()
]
