"""Declaring a field of a form, for nodes and connections alike."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import Field
from pydantic_core import PydanticUndefined

Text = tuple[str, str]  # English, Korean

# How an expression inside a longer text is written into it. "off": the parameter holds no expressions.
Embed = Literal["text", "url", "header", "html", "json", "off"]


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
