"""Plain rows into Parquet. Values keep the types they have: text that looks like a number stays text."""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice
from types import NoneType
from typing import Any

from apps.common import exact_json
from apps.tables import parquet
from apps.tables.relation import MAX_DIGITS, Relation, check_width, select_list, unique_names
from apps.tables.sandbox import Sandbox
from apps.tables.staging import Staged, stage

# Plain data holds dates as ISO text. Only the spellings that come back unchanged are taken for dates.
_ISO = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.(?!0{6})\d{6})?(\+00:00)?)?", re.ASCII)
_ONES = str.maketrans("0123456789", "1" * 10)
_BATCH = 2000
EMPTY_TEXT = "\x01"  # the staged file's empty cell is null


@dataclass
class _Seen:
    kinds: set[str] = field(default_factory=set)
    whole_digits: int = 1
    scale: int = 0

    def cells(self, values: list[Any]) -> list[Any]:
        """A stretch of the column, fit to be staged. The usual kinds are looked over whole, which is far faster."""
        classes = set(map(type, values)) - {NoneType}
        if classes == {str}:
            distinct = set(values) - {None}
            for text in distinct:
                if "VARCHAR" in self.kinds:
                    break
                self.kinds.add(_text_type(text))
            return [EMPTY_TEXT if text == "" else text for text in values] if "" in distinct else values
        if classes and classes <= {int, Decimal}:
            texts = ["" if value is None else str(value) for value in values]
            shapes = set(" ".join(texts).translate(_ONES).split())
            if not "".join(shapes).strip("-1."):  # no exponent, and no NaN
                for shape in shapes:
                    self._number(Decimal(shape))
                return texts
        return list(map(self.text_of, values))

    def text_of(self, value: Any) -> str:
        if value is None:
            return ""
        if isinstance(value, str):
            if "VARCHAR" not in self.kinds:
                self.kinds.add(_text_type(value))
            return value or EMPTY_TEXT
        if isinstance(value, bool):
            self.kinds.add("BOOLEAN")
            return str(value).lower()
        if isinstance(value, int | float | Decimal):
            return self._number(Decimal(str(value)))
        if isinstance(value, datetime.date):
            return self.text_of(value.isoformat())
        self.kinds.add("JSON")
        return exact_json.dumps(value)

    def _number(self, number: Decimal) -> str:
        if not number.is_finite() or abs(number.adjusted()) > 308:
            self.kinds.add("VARCHAR")
            return str(number)
        self.kinds.add("number")
        text = f"{number:f}"
        whole, _, fraction = text.lstrip("-").partition(".")
        self.whole_digits = max(self.whole_digits, len(whole))
        self.scale = max(self.scale, len(fraction))
        return text

    @property
    def sql_type(self) -> str:
        if self.kinds == {"number"}:
            return number_type(self.whole_digits, self.scale) or ("DOUBLE" if self.scale else "VARCHAR")
        return next(iter(self.kinds)) if len(self.kinds) == 1 else "VARCHAR"


def number_type(whole_digits: int, scale: int) -> str | None:
    """The smallest exact type for such numbers, if there is one."""
    digits = whole_digits + scale
    if digits <= 18:
        return f"DECIMAL(18,{scale})" if scale else "BIGINT"
    return f"DECIMAL({min(digits + 4, MAX_DIGITS)},{scale})" if digits <= MAX_DIGITS else None


def _text_type(text: str) -> str:
    if not (match := _ISO.fullmatch(text)):
        return "VARCHAR"
    try:
        datetime.datetime.fromisoformat(text)
    except ValueError:
        return "VARCHAR"
    return "TIMESTAMP WITH TIME ZONE" if match[3] else "TIMESTAMP" if match[1] else "DATE"


def stage_records(
    box: Sandbox, rows: Iterable[Mapping[str, Any]], names: Iterable[str] = ()
) -> tuple[Staged, dict[str, str]]:
    """The rows as text, and the type of each column. `names` come first, whether or not a row has them."""
    seen = {name: _Seen() for name in names}

    def cells(remaining: Iterator[Mapping[str, Any]]) -> Iterator[Sequence[Any]]:
        while batch := list(islice(remaining, _BATCH)):
            if not all(row.keys() <= seen.keys() for row in batch):
                seen.update({name: _Seen() for row in batch for name in row if name not in seen})
                check_width(len(seen))
            columns = [column.cells([row.get(name) for row in batch]) for name, column in seen.items()]
            yield from zip(*columns or [[None] * len(batch)], strict=True)

    staged = stage(box, cells(iter(rows)), len(seen))
    types = [column.sql_type for column in seen.values()] or ["VARCHAR"]
    return staged, dict(zip(unique_names(seen or ["value"]), types, strict=True))


def restored_sql(index: int, sql_type: str) -> str:
    return f"CAST(CASE WHEN c{index} = '{EMPTY_TEXT}' THEN '' ELSE c{index} END AS {sql_type})"


def from_records(box: Sandbox, rows: Iterable[Mapping[str, Any]], names: Iterable[str] = ()) -> Relation:
    staged, types = stage_records(box, rows, names)
    columns = select_list((name, restored_sql(index, sql_type)) for index, (name, sql_type) in enumerate(types.items()))
    return parquet.copy(box, f"SELECT {columns} FROM {staged.sql}", types)
