"""Declaring parameters and outputs. The editor's form, validation and the reference all read these."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import core_schema

from apps.common.forms import Embed as Embed
from apps.common.forms import Text as Text
from apps.common.forms import param as param


class NodeParams(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class NodeOutputs(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _MadeByEngine:
    """Written as text in the workflow file; the engine hands the node an instance."""

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        return core_schema.is_instance_schema(cls)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        return {"type": "string"}


@dataclass(frozen=True)
class Interpolated(_MadeByEngine):
    """Text with its expressions' values kept apart, for a node that binds them, as SQL does.

    `values[i]` stands between `pieces[i]` and `pieces[i + 1]`.
    """

    pieces: tuple[str, ...]
    values: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Deferred(_MadeByEngine):
    """A container's expression over its body's nodes, which `Context.run_body` evaluates after each iteration."""

    field: str
