"""From a form's values to a tool's arguments."""

from decimal import Decimal
from typing import Any

from apps.common.errors import UserError

Schema = dict[str, Any]
MAX_HOPS = 20  # references may form a cycle


def as_float(number: Decimal) -> int | float | None:
    """The SDK writes only ints and floats. None if neither has the same digits."""
    if number == number.to_integral_value() and number.adjusted() < 100:
        return int(number)
    return float(number) if Decimal(repr(float(number))) == number else None


def tool_arguments(values: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """Leave out blank optional values, so that the server's defaults apply, and name any that is missing."""
    return _prepared(values, schema, schema, "")


def _alternatives(schema: Any, root: Schema, hops: int = MAX_HOPS) -> list[Schema]:
    """The plain schemas behind references and unions."""
    if not isinstance(schema, dict) or not hops:
        return [{}]
    if str(schema.get("$ref")).startswith("#"):
        target: Any = root
        for key in schema["$ref"].split("/")[1:]:
            target = target.get(key.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
        return _alternatives(target, root, hops - 1)
    parts = schema.get("anyOf") or schema.get("oneOf")
    if isinstance(parts, list) and "type" not in schema:
        return [plain for part in parts for plain in _alternatives(part, root, hops // 2)]
    return [schema]


def _types(alternatives: list[Schema]) -> set[str]:
    named = [schema.get("type", "any") for schema in alternatives]
    return {str(kind) for kinds in named for kind in (kinds if isinstance(kinds, list) else [kinds])}


def _prepared(value: Any, schema: Any, root: Schema, path: str) -> Any:
    alternatives = _alternatives(schema, root)
    not_null = [option for option in alternatives if option.get("type") != "null"]
    only = not_null[0] if len(not_null) == 1 else {}
    if isinstance(value, dict):
        return _prepared_object(value, only, root, path)
    if isinstance(value, list):
        return [_prepared(item, only.get("items"), root, f"{path}{index}.") for index, item in enumerate(value)]
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        return value
    if _types(alternatives) - {"null"} == {"string"}:
        return format(Decimal(value), "f")
    if (number := as_float(Decimal(value))) is None:
        raise UserError(
            f"“{path[:-1]}” has more digits than an MCP number can carry. Round it, or send it as text.",
            ko=f"“{path[:-1]}”의 자릿수가 MCP 숫자의 범위를 넘습니다. 반올림하거나 텍스트로 보내세요.",
            field="arguments",
        )
    return number


def _prepared_object(values: dict[str, Any], schema: Schema, root: Schema, path: str) -> dict[str, Any]:
    properties, required = schema.get("properties"), schema.get("required")
    properties = properties if isinstance(properties, dict) else {}
    required = required if isinstance(required, list) else []
    prepared = {}
    for name, value in values.items():
        if name in properties and name not in required:
            nullable = "null" in _types(_alternatives(properties[name], root))
            if value == "" or (value is None and not nullable):
                continue
        prepared[name] = _prepared(value, properties.get(name), root, f"{path}{name}.")
    for name in required:
        if isinstance(name, str) and name not in prepared:
            declared = properties.get(name)
            if not isinstance(declared, dict) or "default" not in declared:
                raise UserError(
                    f"The tool needs the argument “{path}{name}”.",
                    ko=f"도구에 “{path}{name}” 인수가 필요합니다.",
                    field="arguments",
                )
    return prepared
