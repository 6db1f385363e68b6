"""What the endpoint's tools have in common."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from mcp.types import Tool, ToolAnnotations
from pydantic import BaseModel, ValidationError

from apps.accounts.models import User
from apps.common.validation import explain

M = TypeVar("M", bound=BaseModel)
NO_ARGUMENTS = {"type": "object", "properties": {}}


@dataclass(frozen=True)
class Call:
    user: User
    arguments: dict[str, Any]
    interaction_id: str | None

    def parsed(self, model: type[M], **fixed: Any) -> M:
        try:
            return model.model_validate({**self.arguments, **fixed})
        except ValidationError as error:
            complaint = error.errors()[0]
            raise explain(complaint, ".".join(map(str, complaint["loc"]))) from None


@dataclass(frozen=True)
class Builtin:
    name: str
    title: str
    description: str
    schema: dict[str, Any]
    perform: Callable[[Call], Awaitable[dict[str, Any]]]
    read_only: bool = True

    @property
    def tool(self) -> Tool:
        return Tool(
            name=self.name,
            title=self.title,
            description=self.description,
            input_schema=_without_form_hints(self.schema),
            annotations=ToolAnnotations(read_only_hint=self.read_only, open_world_hint=False),
        )


def _without_form_hints(schema: Any) -> Any:
    if isinstance(schema, dict):
        return {key: _without_form_hints(part) for key, part in schema.items() if key != "x-ui"}
    return schema
