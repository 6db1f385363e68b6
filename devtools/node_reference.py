"""Writes docs/nodes.md from the node declarations: `make docs`."""

import json
import os
from collections.abc import Iterator
from typing import Any

import django

from devtools.databases import ROOT

PAGE = ROOT / "docs/nodes.md"
CATEGORIES = {
    "flow": "Flow",
    "data": "Data",
    "tables": "Tables",
    "outside": "Outside services",
    "search": "Search",
    "models": "Models and agents",
    "mcp": "MCP",
}
EFFECTS = {
    "pure": "",
    "read": "It changes nothing outside, so it is safe to repeat.",
    "idempotent": "It changes something outside, and twice is the same as once.",
    "unsafe": "It changes something outside, so it is never repeated unasked.",
}
TYPES = {"string": "text", "integer": "whole number", "array": "list"}
Schema = dict[str, Any]


def _resolve(schema: Schema, root: Schema) -> Schema:
    return {**root["$defs"][schema["$ref"].rpartition("/")[2]], **schema} if "$ref" in schema else schema


def _code(value: object) -> str:
    return f"`{json.dumps(value, ensure_ascii=False, default=str)}`"


def _type(schema: Schema, root: Schema) -> str:
    schema = _resolve(schema, root)
    if choices := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return ", ".join(f"`{choice}`" for choice in choices)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(dict.fromkeys(_type(option, root) for option in options if option.get("type") != "null"))
    if schema.get("title") in ("Table", "File") and "$ref" in schema:
        return schema["title"].lower()
    if schema.get("items"):
        return f"list of {_type(schema['items'], root)}"
    return TYPES.get(schema.get("type", ""), schema.get("type", "any"))


def _inner(schema: Schema, root: Schema) -> Iterator[tuple[str, Schema]]:
    """The objects with fields of their own within a parameter, each with its path."""
    schema = _resolve(schema, root)
    if "properties" in schema and "kind" not in {k for k, v in schema["properties"].items() if "const" in v}:
        yield ".", schema
    if schema.get("items"):
        yield from ((f"[]{path}", found) for path, found in _inner(schema["items"], root))
    for option in schema.get("anyOf", []):
        yield from _inner(option, root)


def _parameters(schema: Schema, root: Schema, prefix: str = "", seen: tuple[str, ...] = ()) -> Iterator[str]:
    for name, field in schema.get("properties", {}).items():
        required, default = name in schema.get("required", ()), field.get("default")
        shown = "required" if required else "" if default in (None, "", [], {}) else _code(default)
        meaning = [
            f"{field.get('x-ui', {}).get('title', [field.get('title', name)])[0]}.",
            field.get("description", ""),
        ]
        for sibling, values in field.get("x-ui", {}).get("show_if", {}).items():
            listed = " or ".join(f"`{value}`" if isinstance(value, str) else _code(value) for value in values)
            meaning.append(f"When `{sibling}` is {listed}.")
        cells = [f"`{prefix}{name}`", _type(field, root), shown, " ".join(filter(None, meaning))]
        yield f"| {' | '.join(' '.join(cell.split()).replace('|', '&#124;') for cell in cells)} |"
        for path, inner in _inner(field, root):
            if inner["title"] not in seen:
                yield from _parameters(inner, root, f"{prefix}{name}{path}", (*seen, inner["title"]))


def _node(spec: Any) -> Iterator[str]:
    effect = (
        "Whether it is safe to repeat depends on its parameters." if callable(spec.effect) else EFFECTS[spec.effect]
    )
    yield f"### `{spec.type}`: {spec.title[0]} ({spec.title[1]})\n"
    yield f"{spec.description[0]} {effect}".strip() + "\n"
    schema = spec.params.model_json_schema()
    if rows := list(_parameters(schema, schema)):
        yield "\n".join(["| Parameter | Type | Default | Meaning |", "|---|---|---|---|", *rows, ""])
    facts = {"In-ports": spec.in_ports, "Its body sees": spec.loop_fields}
    if callable(spec.ports) or list(spec.ports) != ["out"]:
        facts["Ports"] = spec.ports
    lines = [
        f"- {label}: {'by its parameters' if callable(names) else ', '.join(f'`{name}`' for name in names)}"
        for label, names in facts.items()
        if names
    ]
    if spec.output_names or not spec.outputs:
        lines.append("- Outputs: by its parameters")
    elif fields := (outputs := spec.outputs.model_json_schema()).get("properties"):
        lines.append(f"- Outputs: {', '.join(f'`{name}` ({_type(of, outputs)})' for name, of in fields.items())}")
    if lines:
        yield "\n".join([*lines, ""])


def render() -> str:
    from apps.workflows.sdk.spec import registry

    latest = [versions[max(versions)] for _, versions in sorted(registry.items())]
    specs = [spec for spec in latest if spec.run.__module__.startswith("apps.")]
    parts = [
        "# Nodes\n",
        "`make docs` writes this page from the declarations. Parameters may hold [expressions](expressions.md).\n"
        "A node leaves by its `out` port unless other ports are listed, and every node also has `error`.\n",
    ]
    for category, title in CATEGORIES.items():
        parts.append(f"## {title}\n")
        parts += [part for spec in specs if spec.category == category for part in _node(spec)]
    return "\n".join(parts)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "xgen_web.settings")
    django.setup()
    PAGE.write_text(render())
