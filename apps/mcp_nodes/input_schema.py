"""A workflow's inputs as the arguments of a tool."""

from collections.abc import Sequence
from typing import Any

from apps.workflows.engine.inputs import Input

_SCHEMAS: dict[str, dict[str, Any]] = {
    "text": {"type": "string"},
    "choice": {"type": "string"},
    "number": {"type": "number"},
    "boolean": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "file": {"type": "string", "description": "The id of an uploaded file."},
    "json": {},
}


def input_schema(inputs: Sequence[Input]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {item.name: _schema_of(item) for item in inputs},
        "required": [item.name for item in inputs if item.required and item.default is None],
        "additionalProperties": False,
    }


def _schema_of(item: Input) -> dict[str, Any]:
    schema = dict(_SCHEMAS[item.type])
    if item.label:
        schema["title"] = item.label
    if item.type == "choice":
        schema["enum"] = item.choices
    return schema
