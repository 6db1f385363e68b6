"""A tool as the agent holds it, and as providers accept it."""

import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from apps.connections.providers.wire import Tool
from apps.workflows.sdk import Context

ARGUMENT_NAME = re.compile(r"[a-zA-Z0-9_.-]{1,64}")  # Anthropic refuses any other
REFUSED_AT_TOP = ("anyOf", "oneOf", "allOf", "not", "enum")  # by providers; a call is still checked against them


@dataclass(frozen=True)
class AgentTool:
    name: str
    title: str  # for people
    description: str
    schema: Mapping[str, Any]
    call: Callable[[Context, str, dict[str, Any]], Awaitable[str]]  # takes the step's key and the arguments
    needs_approval: bool

    @cached_property
    def aliases(self) -> dict[str, str]:
        names = list(self.schema.get("properties", ()))
        free = (alias for number in range(1, 2 * len(names) + 1) if (alias := f"argument_{number}") not in names)
        return {name: next(free) for name in names if not ARGUMENT_NAME.fullmatch(name)}

    def offered(self, name: str) -> Tool:
        properties = {
            self.aliases.get(key, key): _described(key, inner) if key in self.aliases else inner
            for key, inner in self.schema.get("properties", {}).items()
        }
        schema = {key: value for key, value in self.schema.items() if key not in REFUSED_AT_TOP}
        schema |= {"type": "object", "properties": properties}
        if "required" in schema:
            schema["required"] = [self.aliases.get(key, key) for key in schema["required"]]
        return Tool(name, self.description or self.title, schema)

    def with_real_names(self, arguments: dict[str, Any]) -> dict[str, Any]:
        real = {alias: name for name, alias in self.aliases.items()}
        return {real.get(key, key): value for key, value in arguments.items()}


def _described(name: str, schema: Any) -> dict[str, Any]:
    schema = schema if isinstance(schema, dict) else {}
    return {**schema, "description": f"{name}. {schema.get('description', '')}".strip()}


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
