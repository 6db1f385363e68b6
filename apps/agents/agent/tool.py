"""A tool as the agent holds it, and as providers accept it."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from apps.connections.providers.wire import Tool
from apps.mcp_nodes.argument_names import with_aliases
from apps.workflows.sdk import Context


@dataclass(frozen=True)
class AgentTool:
    name: str
    title: str  # for people
    description: str
    schema: Mapping[str, Any]
    call: Callable[[Context, str, dict[str, Any]], Awaitable[str]]  # takes the step's key and the arguments
    needs_approval: bool

    def offered(self, name: str) -> Tool:
        return Tool(name, self.description or self.title, with_aliases(self.schema))


def by_name(tools: Iterable[AgentTool]) -> dict[str, AgentTool]:
    """Under distinct names that every provider accepts."""
    named: dict[str, AgentTool] = {}
    for tool in tools:
        name = stem = re.sub(r"[^a-zA-Z0-9_]+", "_", tool.name).lstrip("_0123456789").rstrip("_")[:58] or "tool"
        count = 1
        while name in named:
            name = f"{stem}_{(count := count + 1)}"
        named[name] = tool
    return named
