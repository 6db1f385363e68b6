"""Declaring parameters and outputs. The editor's form, validation and the reference all read these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import PydanticUndefined, core_schema

Text = tuple[str, str]  # English, Korean

# How an expression inside a longer text is written into it. "off": the parameter holds no expressions.
Embed = Literal["text", "url", "header", "html", "json", "off"]


class NodeParams(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)


class NodeOutputs(BaseModel):
    model_config = ConfigDict(defer_build=True)


def param(
    title: Text,
    default: Any = PydanticUndefined,
    *,
    help: Text | None = None,
    widget: str | None = None,
    embed: Embed = "text",
    choices: Mapping[str, Text] | None = None,
    show_if: Mapping[str, Sequence[Any]] | None = None,
    advanced: bool = False,
    options: Mapping[str, Any] | None = None,
    **constraints: Any,
) -> Any:
    """A pydantic field, with what the form needs under `x-ui` in its JSON schema.

    `choices` labels the values of a `Literal`. `show_if` maps sibling fields to the values at which this one shows.
    `options` go to the widget. `embed` counts on top-level parameters, for all the text within them.
    """
    ui = {
        "title": title,
        "help": help,
        "widget": widget,
        "embed": embed,
        "choices": choices,
        "show_if": show_if,
        "advanced": advanced,
        "options": options,
    }
    extra: dict[str, Any] = {"x-ui": {key: value for key, value in ui.items() if value}}
    return Field(default, title=title[0], description=help[0] if help else None, json_schema_extra=extra, **constraints)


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
