"""How an author lists an agent's tools."""

from collections.abc import Iterator
from typing import Literal

from apps.agents.fields import entries
from apps.workflows.sdk import Effect, NodeParams, UserError, param
from apps.workflows.sdk.spec import RawParams

REQUIRED = {"search": ("collection", "컬렉션을"), "mcp": ("server", "서버를"), "workflow": ("workflow", "워크플로를")}
KINDS = {
    "search": ("Search a collection", "컬렉션 검색"),
    "mcp": ("MCP server", "MCP 서버"),
    "workflow": ("Another workflow", "다른 워크플로"),
    "table_data": ("TableData", "TableData"),
}
APPROVALS = {
    "effects": ("If it changes something outside", "외부에 영향을 줄 때"),
    "always": ("Before every call", "모든 호출 전"),
    "never": ("Never", "묻지 않음"),
}


class ToolSource(NodeParams):
    kind: Literal["search", "mcp", "workflow", "table_data"] = param(("Kind", "종류"), "search", choices=KINDS)
    collection: str = param(("Collection", "컬렉션"), "", widget="collection", show_if={"kind": ["search"]})
    server: str = param(("Server", "서버"), "", widget="mcp_server", show_if={"kind": ["mcp"]})
    tools: list[str] = param(("Tools", "도구"), [], widget="mcp_tools", show_if={"kind": ["mcp"]})
    workflow: str = param(("Workflow", "워크플로"), "", widget="workflow", show_if={"kind": ["workflow"]})
    description: str = param(
        ("When to use it", "사용할 때"), "", widget="text", show_if={"kind": ["search", "workflow"]}
    )
    approval: Literal["effects", "always", "never"] = param(("Ask a person", "승인 요청"), "effects", choices=APPROVALS)

    def asks(self, changes_outside: bool) -> bool:
        return self.approval == "always" or (self.approval == "effects" and changes_outside)


def check_tools(params: RawParams) -> Iterator[UserError]:
    for index, entry in enumerate(entries(params, "tools")):
        name, korean = REQUIRED.get(str(entry.get("kind", "search")), ("", ""))
        if name and not entry.get(name):
            yield UserError(f"Choose a {name}.", ko=f"{korean} 고르세요.", field=f"tools.{index}.{name}")


def effect_of_tools(params: RawParams) -> Effect:
    """What a server or a workflow does is known only when the agent runs."""
    outside = any(entry.get("kind") in ("mcp", "workflow") for entry in entries(params, "tools"))
    return Effect.UNSAFE if outside else Effect.READ
