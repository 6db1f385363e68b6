"""The typed values that an author asks a model for: their JSON schema, and the check of an answer against it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import StringConstraints

from apps.common import exact_json
from apps.workflows.sdk import NodeParams, TransientError, UserError, param
from apps.workflows.sdk.spec import RawParams

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
FieldType = Literal["text", "choice", "number", "integer", "boolean", "date", "list"]

SCHEMAS: dict[str, dict[str, Any]] = {
    "text": {"type": "string"},
    "choice": {"type": "string"},
    "number": {"type": "number"},
    "integer": {"type": "integer"},
    "boolean": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "list": {"type": "array", "items": {"type": "string"}},
}
TYPE_TITLES = {
    "text": ("Text", "텍스트"),
    "choice": ("One of a list", "목록 중 하나"),
    "number": ("Number", "숫자"),
    "integer": ("Whole number", "정수"),
    "boolean": ("Yes or no", "예/아니요"),
    "date": ("Date", "날짜"),
    "list": ("List of texts", "텍스트 목록"),
}
FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)
LARGEST = 10**18  # a table's column holds it, whatever its type


class AnswerField(NodeParams):
    name: Name = param(("Name", "이름"))
    type: FieldType = param(("Type", "유형"), "text", choices=TYPE_TITLES)
    choices: list[Name] = param(("Choices", "선택지"), [], show_if={"type": ["choice"]}, widget="choices")
    description: str = param(("What it means", "설명"), "", widget="text", advanced=True)
    optional: bool = param(("May be empty", "비어 있어도 됨"), False, advanced=True)

    def json_schema(self) -> dict[str, Any]:
        schema = SCHEMAS[self.type] | ({"enum": self.choices} if self.type == "choice" else {})
        if self.optional:
            schema = {"anyOf": [schema, {"type": "null"}]}
        return schema | ({"description": self.description} if self.description else {})

    def read(self, value: Any) -> Any:
        """The value in this type. Raises `ValueError` if it is of another."""
        match self.type, value:
            case _, None if self.optional:
                return None
            case ("text", str()) | ("boolean", bool()):
                return value
            case "choice", str():
                return self.choices[[comparable(choice) for choice in self.choices].index(comparable(value))]
            case "number", int() | Decimal() if not isinstance(value, bool) and -LARGEST < value < LARGEST:
                return value
            case "integer", int() | Decimal() if (
                not isinstance(value, bool) and -LARGEST < value < LARGEST and value % 1 == 0
            ):
                return int(value)
            case "date", str():
                return date.fromisoformat(value).isoformat()
            case "list", list() if all(isinstance(item, str) for item in value):
                return value
        raise ValueError


def comparable(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


def is_korean(text: str) -> bool:
    """A run has no language, so text that goes into its results follows what the author wrote."""
    return re.search("[가-힣]", text) is not None


def schema_of(fields: Sequence[AnswerField]) -> dict[str, Any]:
    """Within what every provider's strict mode takes: all keys are required, and an optional value may be null."""
    properties = {field.name: field.json_schema() for field in fields}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def read_answer(text: str, fields: Sequence[AnswerField]) -> dict[str, Any]:
    """A misfit is transient: the model may do better when it is asked again."""
    fenced = FENCED.fullmatch(text.strip())
    try:
        answer = exact_json.loads(fenced[1] if fenced else text)
    except exact_json.DecodeError:
        answer = None
    if not isinstance(answer, dict):
        raise TransientError(
            f"The model did not answer with the fields asked for. It said: {text[:200]}",
            ko=f"모델이 요청한 필드 형식으로 답하지 않았습니다. 답변: {text[:200]}",
            code="model.bad_answer",
        )
    return {field.name: _read_field(field, answer.get(field.name)) for field in fields}


def _read_field(field: AnswerField, value: Any) -> Any:
    try:
        return field.read(value)
    except ValueError:
        english, korean = TYPE_TITLES[field.type]
        choices = f": {', '.join(field.choices)}"[:300] if field.type == "choice" else ""
        given = exact_json.dumps(value)[:100]
        raise TransientError(
            f"The model gave {given} for “{field.name}”, which does not fit its type ({english.lower()}{choices}).",
            ko=f"모델이 “{field.name}”에 준 값 {given}이(가) 유형({korean}{choices})에 맞지 않습니다.",
            code="model.bad_answer",
        ) from None


def entries(params: RawParams, parameter: str) -> list[dict[str, Any]]:
    """The objects in a list parameter, as far as they can be told before the run."""
    listed = params.get(parameter)
    return [entry if isinstance(entry, dict) else {} for entry in listed] if isinstance(listed, list) else []


def repeated_names(params: RawParams, parameter: str) -> Iterator[UserError]:
    seen = set()
    for index, entry in enumerate(entries(params, parameter)):
        if (name := comparable(str(entry.get("name", "")))) and name in seen:
            yield UserError(
                f"“{entry['name']}” is listed twice. Rename one.",
                ko=f"“{entry['name']}”이(가) 두 번 있습니다. 하나의 이름을 바꾸세요.",
                field=f"{parameter}.{index}.name",
            )
        seen.add(name)


def check_fields(params: RawParams) -> Iterator[UserError]:
    yield from repeated_names(params, "fields")
    for index, entry in enumerate(entries(params, "fields")):
        if entry.get("type") == "choice" and not entry.get("choices"):
            yield UserError("List the choices.", ko="선택지를 입력하세요.", field=f"fields.{index}.choices")
