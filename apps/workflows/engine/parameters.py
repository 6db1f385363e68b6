"""From the parameters in a workflow file to the validated model that a node is given."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from apps.common.errors import Problems, UserError
from apps.common.validation import explain
from apps.workflows.engine.expressions.evaluation import Evaluator
from apps.workflows.engine.expressions.syntax import Expression
from apps.workflows.engine.expressions.templates import Render, Template
from apps.workflows.engine.expressions.values import NeedsRows, describe
from apps.workflows.sdk import Deferred, File, Files, Interpolated, Table, TableAccess, Text, provided
from apps.workflows.sdk.params import Embed

MAX_ROWS_IN_MEMORY = 100_000


@dataclass(frozen=True)
class FieldKind:
    label: Text | None = None
    embed: Embed = "text"
    text: bool = False
    file: bool = False
    interpolated: bool = False
    deferred: bool = False


@cache
def field_kinds(model: type[BaseModel]) -> dict[str, FieldKind]:
    kinds = {}
    for name, field in model.model_fields.items():
        extra: Any = field.json_schema_extra
        ui, types = (extra or {}).get("x-ui", {}), set(_leaf_types(field.annotation))
        kinds[field.alias or name] = FieldKind(
            label=ui.get("title"),
            embed=ui.get("embed", "text"),
            text=field.annotation in (str, str | None),
            file=File in types and str not in types,
            interpolated=Interpolated in types,
            deferred=Deferred in types,
        )
    return kinds


def _leaf_types(annotation: Any) -> Iterator[type]:
    if isinstance(annotation, type):
        yield annotation
    for argument in get_args(annotation):
        yield from _leaf_types(argument)


def literal_values(model: type[BaseModel], raw: Mapping[str, Any]) -> dict[str, Any]:
    """Parameters in the form that the model takes, with nothing evaluated."""
    kinds, values = field_kinds(model), dict(raw)
    for name in values.keys() & kinds.keys():
        if kinds[name].deferred:
            values[name] = None if values[name] in (None, "") else Deferred(name)
        elif kinds[name].interpolated and isinstance(values[name], str):
            values[name] = Interpolated((values[name],))
    return values


class Parameters:
    """One node's parameters, parsed once for all its runs."""

    def __init__(self, model: type[BaseModel], raw: Mapping[str, Any]) -> None:
        self.model = model
        self.raw = raw
        self.expressions: list[tuple[str, Expression]] = []
        self.deferred: dict[str, Render] = {}
        self.problems: list[UserError] = []
        self._renders = {name: self._compile(name, value) for name, value in raw.items()}

    def _compile(self, name: str, value: Any) -> Render:
        kind = field_kinds(self.model).get(name, FieldKind())
        template = Template(kind.embed)
        if kind.deferred:
            self.deferred[name] = template.value(value, name)
            render = _constant(literal_values(self.model, {name: value})[name])
        elif kind.interpolated and isinstance(value, str):
            render = template.interpolated(value, name)
        elif kind.text and isinstance(value, str):
            render = template.text(value, name)
        else:
            render = template.value(value, name)
        self.expressions += template.expressions
        self.problems += template.problems
        return render

    def check(self) -> Iterator[UserError]:
        """What is wrong whatever the expressions turn out to be."""
        yield from self.problems
        values = literal_values(self.model, self.raw)
        open_paths = {path for path, _ in self.expressions} | {error.field or "" for error in self.problems}
        try:
            self.model.model_validate(values)
        except ValidationError as error:
            known = [complaint for complaint in error.errors() if not self._may_resolve(complaint, open_paths)]
            yield from self._explain(known, values)
        except UserError as error:
            if not open_paths:
                yield error

    def _may_resolve(self, complaint: Mapping[str, Any], open_paths: set[str]) -> bool:
        location = complaint["loc"]
        if complaint["type"] in ("missing", "extra_forbidden"):
            return False
        if location and field_kinds(self.model).get(location[0], FieldKind()).file and complaint["input"]:
            return isinstance(complaint["input"], str | list)  # a file's id
        path = _path(self.raw, complaint)
        return any(not path or f"{other}.".startswith(f"{path}.") for other in open_paths)

    def _explain(self, complaints: list[Any], values: Mapping[str, Any]) -> list[UserError]:
        explained: dict[str, UserError] = {}
        for complaint in complaints:
            path = _path(values, complaint)
            error = explain(complaint, path, _label(self.model, path))
            if complaint["type"].endswith(("_type", "_parsing")) and type(complaint["input"]) is not float:
                error = _with_actual(error, complaint["input"])
            error.code = "parameter"
            explained.setdefault(path, error)
        return list(explained.values())

    def render(self, evaluator: Evaluator) -> dict[str, Any]:
        values = {}
        for name, render in self._renders.items():
            try:
                values[name] = render(evaluator)
            except UserError as error:
                error.field = name
                raise
        return values

    async def validate(self, values: dict[str, Any], files: Files) -> BaseModel:
        for name, kind in field_kinds(self.model).items():
            if kind.file and name in values:
                values[name] = await _described(values[name], files)
        try:
            return self.model.model_validate(values)
        except ValidationError as error:
            raise Problems(self._explain(error.errors(), values)) from None


def _label(model: type[BaseModel] | None, path: str) -> Text:
    """A dotted path as the form shows it: `by.0.column` is “Sort by / 1 / Column”."""
    labels = []
    for part in path.split("."):
        if model and part in model.model_fields:
            labels.append(field_kinds(model).get(part, FieldKind()).label or (part, part))
            inner = _leaf_types(model.model_fields[part].annotation)
            model = next((kind for kind in inner if issubclass(kind, BaseModel)), None)
        else:
            labels.append((str(int(part) + 1),) * 2 if model and part.isdecimal() else (part, part))
    return " / ".join(label[0] for label in labels), " / ".join(label[1] for label in labels)


def _constant(value: Any) -> Render:
    return lambda _: value


def _with_actual(error: UserError, value: Any) -> UserError:
    try:
        kind, kind_ko = describe(value)
    except KeyError:
        return error
    return UserError(f"{error.message} It is {kind}.", ko=f"{error.ko} 지금은 {kind_ko}입니다.", field=error.field)


def _path(values: Any, complaint: Mapping[str, Any]) -> str:
    """Its location as a dotted path, without the names that pydantic adds for the members of a union."""
    parts = []
    for index, part in enumerate(complaint["loc"]):
        if (isinstance(values, Mapping) and part in values) or (isinstance(values, list) and isinstance(part, int)):
            values = values[part]
        elif complaint["type"] != "missing" or index < len(complaint["loc"]) - 1:
            continue
        parts.append(str(part))
    return ".".join(parts)


async def _described(value: Any, files: Files) -> Any:
    if isinstance(value, list):
        return [await _described(item, files) for item in value]
    return await files.describe(value) if value and isinstance(value, str) else value


async def render(function: Render, outputs_of: Callable[[str], Mapping[str, Any] | None], files: Files) -> Any:
    """Evaluate, fetching all the rows of any table whose preview is not enough."""
    evaluator = Evaluator(outputs_of)
    while True:
        try:
            return function(evaluator)
        except NeedsRows as needed:
            table = Table.model_validate(needed.table)
        evaluator.loaded[table.id] = await provided(TableAccess).rows(files, table, MAX_ROWS_IN_MEMORY)
        evaluator.restart()
