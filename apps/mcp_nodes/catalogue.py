"""Registered servers and their allowed tools. Reading them starts no process and does not load the SDK."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from apps.accounts.access import fetch, user_by_id
from apps.common.errors import NotFound, UserError
from apps.common.recent import recent
from apps.common.redaction import encoded_forms, redact
from apps.connections.breakers import Dependency
from apps.connections.secrecy import decrypt
from apps.mcp_nodes.models import McpServer


class McpTool(BaseModel):
    name: str
    title: str = ""
    description: str = ""
    input_schema: dict[str, Any] = {"type": "object"}
    read_only: bool = False  # as the server says
    problem: str = ""  # why it cannot be used


@dataclass(frozen=True)
class Server:
    """A server's settings, with its secrets decrypted."""

    id: str
    name: str
    kind: str
    target: str
    revision: int
    max_model_chars: int
    idle_seconds: float
    tools: dict[str, McpTool]  # the allowed ones
    variables: dict[str, str] = field(repr=False)
    secrets: dict[str, str] = field(repr=False)

    @classmethod
    def of(cls, row: McpServer) -> "Server":
        return cls(
            id=row.id,
            name=row.name,
            kind=row.kind,
            target=row.target,
            revision=row.revision,
            max_model_chars=row.max_model_chars,
            idle_seconds=row.idle_seconds,
            tools={tool.name: tool for tool in allowed_tools(row)},
            variables=row.variables,
            secrets=decrypt(row.secrets),
        )

    @cached_property
    def secret_forms(self) -> tuple[str, ...]:
        # A server may echo the key of "Bearer KEY" alone.
        values = self.secrets.values()
        return encoded_forms({*values, *(value.partition(" ")[2] for value in values)}) if values else ()

    def redact(self, text: str) -> str:
        return redact(text, self.secret_forms)

    @cached_property
    def dependency(self) -> Dependency:
        return Dependency(f"mcp:{self.id}", self.name, "mcp", redact=self.redact)

    def tool(self, name: str) -> McpTool:
        if tool := self.tools.get(name):
            return tool
        raise UserError(
            f"“{name[:100]}” is not an allowed tool of {self.name}. Choose another, or ask an admin to allow it.",
            ko=f"“{name[:100]}”은(는) {self.name}에서 허용된 도구가 아닙니다. 관리자에게 허용을 요청하세요.",
            code="mcp.unknown_tool",
            field="tool",
        )


def allowed_tools(row: McpServer) -> list[McpTool]:
    return [McpTool(**tool) for tool in row.tools if tool["name"] in row.allowed_tools and not tool["problem"]]


def server_named(user_id: int, name: str) -> Server:
    try:
        return Server.of(fetch(user_by_id(user_id), "use", McpServer, name=name))
    except NotFound as error:
        message = error.message.replace(McpServer.share_kind, "MCP server", 1)
        raise UserError(message, ko=error.ko, code="mcp.unknown_server", field="server") from None


async def usable_server(user_id: int, name: str) -> Server:
    """The server of this name, if the user may use it. Call its tools with the node `mcp.tool`."""
    return await recent(server_named, user_id, name)


def cap_for_model(text: str, limit: int) -> str:
    """At most `limit` characters (a server's `max_model_chars`) of a result, and a mark where it was cut."""
    if len(text) <= limit:
        return text
    return f"{text[:limit]}\n[Cut here: these are the first {limit:,} of {len(text):,} characters.]"
