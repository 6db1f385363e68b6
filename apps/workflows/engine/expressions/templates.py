"""A parameter's value with its expressions parsed, and the encoding of each for the place where it stands."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from apps.common import exact_json
from apps.common.errors import UserError
from apps.workflows.engine.expressions.evaluation import Evaluator
from apps.workflows.engine.expressions.syntax import Expression, split
from apps.workflows.engine.expressions.values import problem, rows_of, to_text
from apps.workflows.sdk.handles import is_table
from apps.workflows.sdk.params import Embed, Interpolated

Render = Callable[[Evaluator], Any]

MAX_NESTING = 50
_BEFORE_PATH = re.compile(r"[^/?#]*(//[^/?#]*)?")
_JSON_STRING_OR_SLOT = re.compile(r'"(?:[^"\\]|\\.)*+"|\ue000\d+\ue001', re.DOTALL)
_SLOT = re.compile(r"\ue000(\d+)\ue001")


@dataclass
class Template:
    """Build one, then call `value`, `text` or `interpolated` to get a function that renders a raw value."""

    embed: Embed = "text"
    expressions: list[tuple[str, Expression]] = field(default_factory=list)  # each with its field's path
    problems: list[UserError] = field(default_factory=list)

    def value(self, raw: Any, path: str, depth: int = 0) -> Render:
        """Text that is exactly one expression keeps that expression's type."""
        found = len(self.expressions)
        render: Render | None = None
        if depth > MAX_NESTING:
            self.problems.append(UserError("It is nested too deeply.", ko="너무 깊게 중첩되었습니다.", field=path))
        elif isinstance(raw, str):
            render = self._string(*self._split(raw, path), path, depth)
        elif isinstance(raw, list):
            items = [self.value(item, f"{path}.{index}", depth + 1) for index, item in enumerate(raw)]
            render = lambda evaluator: [item(evaluator) for item in items]  # noqa: E731
        elif isinstance(raw, dict):
            fields = {key: self.value(item, f"{path}.{key}", depth + 1) for key, item in raw.items()}
            render = lambda evaluator: {key: item(evaluator) for key, item in fields.items()}  # noqa: E731
        return render if render and len(self.expressions) > found else lambda _: raw

    def text(self, raw: str, path: str) -> Render:
        return self._joined(*self._split(raw, path))

    def interpolated(self, raw: str, path: str) -> Render:
        pieces, expressions = self._split(raw, path)
        return lambda evaluator: Interpolated(tuple(pieces), tuple(part.evaluate(evaluator) for part in expressions))

    def _split(self, raw: str, path: str) -> tuple[list[str], list[Expression]]:
        if self.embed == "off":
            return [raw], []
        try:
            pieces, expressions = split(raw)
        except UserError as error:
            error.field = path
            self.problems.append(error)
            return [raw], []
        self.expressions += [(path, expression) for expression in expressions]
        return pieces, expressions

    def _string(self, pieces: list[str], expressions: list[Expression], path: str, depth: int) -> Render:
        if len(expressions) == 1 and not "".join(pieces).strip() and self.embed != "header":
            return lambda evaluator: self._whole(expressions[0].evaluate(evaluator), evaluator)
        if self.embed == "json" and depth == 0 and expressions and (shape := _json_shape(pieces, expressions)):
            return self.value(shape, path, 1)
        return self._joined(pieces, expressions)

    def _whole(self, value: Any, evaluator: Evaluator) -> Any:
        return rows_of(value, evaluator.loaded) if self.embed == "json" and is_table(value) else value

    def _joined(self, pieces: list[str], expressions: list[Expression]) -> Render:
        encode = _ENCODERS.get(self.embed)

        def render(evaluator: Evaluator) -> str:
            written = pieces[0]
            for expression, piece in zip(expressions, pieces[1:], strict=True):
                text = evaluator.built(to_text(expression.evaluate(evaluator), evaluator.loaded))
                written += (encode(text, written) if encode else text) + piece
            return written

        return render


def _json_shape(pieces: list[str], expressions: list[Expression]) -> Any:
    """JSON written as text, as data whose strings hold the expressions, so that a value cannot change its shape."""

    def restore(found: re.Match[str]) -> str:
        string = found[0] if found[0].startswith('"') else f'"{found[0]}"'
        return _SLOT.sub(lambda slot: exact_json.dumps(f"{{{{ {expressions[int(slot[1])].source} }}}}")[1:-1], string)

    skeleton = pieces[0] + "".join(f"\ue000{index}\ue001{piece}" for index, piece in enumerate(pieces[1:]))
    try:
        shape = exact_json.loads(_JSON_STRING_OR_SLOT.sub(restore, skeleton))
    except (exact_json.DecodeError, IndexError):
        return None
    return shape if isinstance(shape, dict | list) else None


def _in_url(text: str, before: str) -> str:
    if not before.strip():
        return text  # it is the address, or its beginning
    if _BEFORE_PATH.fullmatch(before):
        return quote(text, safe=":")
    if text in (".", "..") and before.endswith("/") and "?" not in before:
        raise problem(f"“{text}” cannot be part of an address's path.", f"“{text}”은(는) 주소 경로에 쓸 수 없습니다.")
    return quote(text, safe="")


def _in_header(text: str, _: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]+", " ", text)


_ENCODERS: dict[str, Callable[[str, str], str]] = {
    "url": _in_url,
    "header": _in_header,
    "html": lambda text, _: html.escape(text),
}
