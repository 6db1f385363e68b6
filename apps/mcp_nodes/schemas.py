import re
import shlex
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from apps.common.api import Body
from apps.common.errors import UserError
from apps.connections.egress import Endpoint
from apps.mcp_nodes.catalogue import McpTool
from apps.mcp_nodes.models import DEFAULT_IDLE_SECONDS, DEFAULT_MODEL_CHARS

PLAYWRIGHT_COMMAND = "npx -y @playwright/mcp@0.0.88"

McpKind = Literal["stdio", "http", "playwright"]
Name = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_.-]*$", max_length=200)]
Value = Annotated[str, Field(pattern=r"^[^\x00]*$", max_length=20_000)]


class McpServerIn(Body):
    name: str = Field(min_length=1, max_length=100, pattern=r"^\S([^\x00-\x1f]*\S)?$")
    kind: McpKind
    target: Value = Field(default="", description="A command line, or for `http` a URL. Playwright has a default.")
    variables: dict[Name, Value] = Field(default={}, description="Environment variables, or for `http` headers.")
    secrets: dict[Name, Value | None] = Field(
        default={}, description="Like `variables`, but encrypted and never shown. Null keeps a stored value."
    )
    allowed_tools: list[Value] | None = Field(
        default=None, description="Null keeps the choice. A new server starts with none; Playwright with all."
    )
    max_model_chars: int = Field(default=DEFAULT_MODEL_CHARS, ge=100, le=10**8)
    idle_seconds: int = Field(default=DEFAULT_IDLE_SECONDS, ge=1, le=7 * 86_400)

    @model_validator(mode="after")
    def fill_target(self) -> Self:
        self.target = self.target.strip() or (PLAYWRIGHT_COMMAND if self.kind == "playwright" else "")
        return self

    def check(self) -> None:
        if self.kind == "http":
            self._check_http()
            return
        try:
            shlex.split(self.target)[0]
        except (ValueError, IndexError):
            raise UserError(
                "Write the command that starts the server, with its quotes closed.",
                ko="서버를 시작하는 명령을 입력하세요. 따옴표는 짝이 맞아야 합니다.",
                field="target",
            ) from None

    def _check_http(self) -> None:
        try:
            Endpoint.of_url(self.target)
        except ValueError:
            raise UserError(
                "Write a full address that starts with https:// or http://.",
                ko="https:// 또는 http://로 시작하는 전체 주소를 입력하세요.",
                field="target",
            ) from None
        for name, value in (*self.variables.items(), *self.secrets.items()):
            if value and not re.fullmatch(r"[!-~]([ -~]*[!-~])?", value):
                raise UserError(
                    f"The header {name} must be one line of ASCII, with no space at either end.",
                    ko=f"{name} 헤더는 앞뒤 공백이 없는 한 줄의 ASCII 문자여야 합니다.",
                    field="secrets" if name in self.secrets else "variables",
                )


class McpSettings(BaseModel):
    target: str
    variables: dict[str, str]
    secrets: list[str] = Field(description="Their names.")
    offered_tools: list[McpTool]
    allowed_tools: list[str]
    idle_seconds: int


class McpServerOut(BaseModel):
    id: str
    name: str
    kind: McpKind
    tools: list[McpTool] = Field(description="The allowed ones.")
    max_model_chars: int
    settings: McpSettings | None = Field(description="Only for admins.")
