"""Names for a tool's arguments that every model provider accepts. A Korean name goes under an alias."""

import re
from collections.abc import Mapping
from typing import Any

ACCEPTED = re.compile(r"[a-zA-Z0-9_.-]{1,64}")  # Anthropic refuses any other
REFUSED_AT_TOP = ("anyOf", "oneOf", "allOf", "not", "enum")  # by providers; a call is still checked against them


def _aliases(schema: Mapping[str, Any]) -> dict[str, str]:
    names = list(schema.get("properties", ()))
    free = (alias for number in range(1, 2 * len(names) + 1) if (alias := f"argument_{number}") not in names)
    return {name: next(free) for name in names if not ACCEPTED.fullmatch(name)}


def with_aliases(schema: Mapping[str, Any]) -> dict[str, Any]:
    aliases = _aliases(schema)
    properties = {
        aliases.get(key, key): _described(key, inner) if key in aliases else inner
        for key, inner in schema.get("properties", {}).items()
    }
    offered = {key: value for key, value in schema.items() if key not in REFUSED_AT_TOP}
    offered |= {"type": "object", "properties": properties}
    if "required" in offered:
        offered["required"] = [aliases.get(key, key) for key in offered["required"]]
    return offered


def with_real_names(schema: Mapping[str, Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    real = {alias: name for name, alias in _aliases(schema).items()}
    return {real.get(key, key): value for key, value in arguments.items()}


def _described(name: str, schema: Any) -> dict[str, Any]:
    schema = schema if isinstance(schema, dict) else {}
    return {**schema, "description": f"{name}. {schema.get('description', '')}".strip()}
