from typing import Any

from pydantic import Field

from apps.accounts.access import permitted
from apps.common.db import db
from apps.mcp_nodes.endpoint.calls import NO_ARGUMENTS, Builtin, Call
from apps.search.models import Collection
from apps.search.retrieval import search
from apps.search.schemas import SearchIn


class Search(SearchIn):
    collection: str = Field(description="A name from list_collections.")


async def _list_collections(call: Call) -> dict[str, Any]:
    collections = permitted(call.user, "use", Collection).order_by("name").values_list("name", flat=True)
    return {"collections": await db(list, collections)}


async def _search(call: Call) -> dict[str, Any]:
    passages = await search(call.user.pk, **call.parsed(Search).model_dump())
    shown = {"citation", "document", "page", "text", "metadata", "score"}
    return {"passages": [passage.model_dump(include=shown) for passage in passages]}


BUILTINS = [
    Builtin(
        "list_collections",
        "List collections",
        "The names of the document collections that you may search.",
        NO_ARGUMENTS,
        _list_collections,
    ),
    Builtin(
        "search",
        "Search documents",
        "Find passages in a collection by meaning and by keyword, each with a citation.",
        Search.model_json_schema(),
        _search,
    ),
]
