"""The inputs that a workflow declares on its start node, and checking a caller's values against them."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from pydantic import TypeAdapter

from apps.common.errors import Problems, UserError
from apps.common.validation import suggest
from apps.workflows.engine.expressions.functions.numbers import number
from apps.workflows.engine.expressions.values import describe, is_number
from apps.workflows.engine.plan import Plan
from apps.workflows.sdk import Files, NodeParams, Text, param
from apps.workflows.sdk.handles import handle_ids, is_file

TYPES: dict[str, Text] = {
    "text": ("Text", "텍스트"),
    "number": ("Number", "숫자"),
    "boolean": ("Yes or no", "예/아니요"),
    "date": ("Date", "날짜"),
    "choice": ("Choice", "선택"),
    "json": ("JSON", "JSON"),
    "file": ("File", "파일"),
}


class Input(NodeParams):
    name: str = param(("Name", "이름"), min_length=1, max_length=100, widget="text")
    type: Literal["text", "number", "boolean", "date", "choice", "json", "file"] = param(
        ("Type", "종류"), "text", choices=TYPES
    )
    choices: list[str] = param(("Choices", "선택지"), [], show_if={"type": ["choice"]})
    label: str = param(("Label", "표시 이름"), "", widget="text", advanced=True)
    default: Any = param(("Default", "기본값"), None, advanced=True)
    required: bool = param(("Required", "필수"), True, advanced=True)


_INPUTS = TypeAdapter(list[Input])


def declared_inputs(plan: Plan) -> list[Input]:
    return _INPUTS.validate_python(plan.start.written.params.get("inputs", [])) if plan.start else []


def _text(value: Any) -> Any:
    return value if isinstance(value, str) else None


def _number(value: Any) -> Any:
    return number(value) if is_number(value) or isinstance(value, str) else None


def _boolean(value: Any) -> Any:
    return value if isinstance(value, bool) else {"true": True, "false": False}.get(str(value).lower())


def _date(value: Any) -> Any:
    return datetime.date.fromisoformat(value).isoformat() if isinstance(value, str) else None


def _file(value: Any) -> Any:
    return value["id"] if is_file(value) else _text(value)


_READERS: dict[str, tuple[Callable[[Any], Any], Text]] = {
    "text": (_text, ("text", "텍스트")),
    "choice": (_text, ("text", "텍스트")),
    "number": (_number, ("a number", "숫자")),
    "boolean": (_boolean, ("true or false", "true 또는 false")),
    "date": (_date, ("a date like 2026-03-04", "2026-03-04 형식의 날짜")),
    "file": (_file, ("the id of an uploaded file", "업로드한 파일의 ID")),
    "json": (lambda value: value, ("JSON", "JSON")),
}


def convert(declared: Input, value: Any) -> Any:
    """The value as the declared type. A file is still its id."""
    name, (read, wanted) = declared.name, _READERS[declared.type]
    try:
        converted = read(value)
    except (UserError, ValueError):
        converted = None
    if converted is None:
        kind, kind_ko = describe(value)
        message, ko = f"must be {wanted[0]}, not {kind}", f"{kind_ko}이(가) 아니라 {wanted[1]}이어야 합니다"
    elif declared.type == "choice" and converted not in declared.choices:
        choices = ", ".join(declared.choices)
        message, ko = f"must be one of: {choices}", f"다음 중 하나여야 합니다: {choices}"
    else:
        return converted
    raise UserError(f"The input “{name}” {message}.", ko=f"입력 “{name}”: {ko}.", code="input.type", field=name)


async def check_inputs(
    declared: Sequence[Input], given: Mapping[str, Any], caller: Files, author: Files
) -> dict[str, Any]:
    """Every input, typed and with defaults filled in. Files that are given must be the caller's to read."""
    names = [item.name for item in declared]
    checked: dict[str, Any] = {}
    problems = [_unknown(name, names) for name in list(given)[: len(names) + 20] if name not in names]
    for item in declared:
        value, files = given.get(item.name), caller
        if value is None:
            value, files = item.default, author
        try:
            checked[item.name] = await _checked(item, value, files)
        except UserError as error:
            error.field = item.name
            problems.append(error)
    if problems:
        raise Problems(problems)
    return checked


async def _checked(item: Input, value: Any, files: Files) -> Any:
    if value is None or (value == "" and item.type not in ("text", "json")):
        if item.required:
            message, ko = f"The input “{item.name}” is required.", f"입력 “{item.name}” 값이 필요합니다."
            raise UserError(message, ko=ko, code="input.missing")
        return None
    value = convert(item, value)
    if item.type == "file":
        return (await files.describe(str(value))).model_dump()
    for blob_id in set(handle_ids(value)):
        await files.describe(blob_id)
    return value


def _unknown(name: str, names: list[str]) -> UserError:
    hint, hint_ko = suggest(name[:100], names)
    message, ko = f"The workflow has no input “{name[:100]}”.{hint}", f"“{name[:100]}” 입력은 없습니다.{hint_ko}"
    return UserError(message, ko=ko, code="input.unknown", field=name[:100])
