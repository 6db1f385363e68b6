"""A table within a session, its column types, and the quoting of names and text in SQL."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from apps.common.errors import UserError

MAX_COLUMNS = 2000
MAX_DIGITS = 38
NUMERIC = ("integer", "decimal", "float")
TEMPORAL = ("date", "datetime")

_DECIMAL = re.compile(r"DECIMAL\((\d+),(\d+)\)")
_KINDS = {
    r"U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|DECIMAL\(\d+,0\)": "integer",
    _DECIMAL.pattern: "decimal",
    "FLOAT|DOUBLE": "float",
    "BOOLEAN": "boolean",
    "DATE": "date",
    r"TIMESTAMP[A-Z_ ]*": "datetime",
    r"TIME[A-Z_ ]*": "time",
    r"(?s)JSON|(STRUCT|MAP)\(.*|.*\]": "json",
}


@lru_cache(1024)
def kind_of(sql_type: str) -> str:
    """The name under which users know a DuckDB type."""
    return next((kind for pattern, kind in _KINDS.items() if re.fullmatch(pattern, sql_type)), "text")


def scale_of(sql_type: str) -> int:
    return int(match[2]) if (match := _DECIMAL.fullmatch(sql_type)) else 0


def common_type(sql_types: Iterable[str]) -> str | None:
    """A type that holds all of these exactly, or None if they are of different kinds.

    DuckDB's own choice would round the longer fraction, or compare text with numbers.
    """
    types = set(sql_types)
    kinds = {kind_of(sql_type) for sql_type in types}
    if len(types) == 1:
        return types.pop()
    if kinds <= set(NUMERIC):
        if "float" in kinds:
            return "DOUBLE"
        return "BIGINT" if types <= {"INTEGER", "BIGINT"} else f"DECIMAL({MAX_DIGITS},{max(map(scale_of, types))})"
    if kinds <= set(TEMPORAL):
        return "TIMESTAMP WITH TIME ZONE" if "TIMESTAMP WITH TIME ZONE" in types else "TIMESTAMP"
    return "VARCHAR" if kinds == {"text"} else None


def quote(name: str) -> str:
    return '"' + name.replace('"', '""').replace("\0", "") + '"'


def literal(text: str | Path) -> str:
    return "'" + str(text).replace("'", "''").replace("\0", "") + "'"


def as_text_sql(value: str, sql_type: str, shortest: bool = False) -> str:
    """The value as text. Amounts keep their cents, unless `shortest`; longer fractions lose the zeros that pad them."""
    if scale_of(sql_type) > (0 if shortest else 2) or kind_of(sql_type) == "float":
        return rf"regexp_replace(CAST({value} AS VARCHAR), '(\.\d*[1-9])0*$|\.0*$', '\1')"
    return f"CAST(to_json({value}) AS VARCHAR)" if kind_of(sql_type) == "json" else f"CAST({value} AS VARCHAR)"


def unique_names(names: Iterable[str]) -> list[str]:
    """Name the nameless and number the repeats. DuckDB ignores case, so this does too."""
    wanted = [name or f"column_{position}" for position, name in enumerate(names, 1)]
    taken = {name.lower() for name in wanted}
    counts: dict[str, int] = {}
    result = []
    for name in wanted:
        key = name.lower()
        counts[key] = counts.get(key, 0) + 1
        if counts[key] > 1:
            while f"{key}_{counts[key]}" in taken:
                counts[key] += 1
            name = f"{name}_{counts[key]}"
            taken.add(name.lower())
        result.append(name)
    return result


def select_list(columns: Iterable[tuple[str, str]]) -> str:
    """From pairs of a name and its SQL."""
    names, values = zip(*columns, strict=True)
    return ", ".join(f"{sql} AS {quote(name)}" for name, sql in zip(unique_names(names), values, strict=True))


def check_width(count: int) -> None:
    if count > MAX_COLUMNS:
        raise UserError(
            f"This table has {count:,} columns, and the limit is {MAX_COLUMNS:,}.",
            ko=f"이 표에는 열이 {count:,}개 있습니다. 최대 {MAX_COLUMNS:,}개까지 쓸 수 있습니다.",
            code="table.too_wide",
        )


def find_name(name: str, names: Iterable[str], field: str | None) -> str:
    """The column that is meant, whatever its case and spacing, or an error that lists the near names."""
    names = list(names)
    if name in names:
        return name
    if len(alike := [other for other in names if _folded(other) == _folded(name)]) == 1:
        return alike[0]
    near = difflib.get_close_matches(name, names, 5, 0.4)
    listed = ", ".join(f"“{other}”" for other in near or names[:20])
    raise UserError(
        f"The table has no column “{name}”. {'Near names' if near else 'Its columns'}: {listed}.",
        ko=f"표에 “{name}” 열이 없습니다. {'비슷한 이름' if near else '있는 열'}: {listed}.",
        code="table.unknown_column",
        field=field,
    )


def _folded(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


@dataclass(frozen=True)
class Relation:
    """A Parquet file in a sandbox."""

    path: Path
    types: dict[str, str]  # DuckDB's, by column

    @property
    def sql(self) -> str:
        return f"read_parquet({literal(self.path)}, hive_partitioning = false)"

    @property
    def position(self) -> str:
        """The name of the row's number in `numbered`."""
        return quote(unique_names([*self.types, "#"])[-1])

    @property
    def numbered(self) -> str:
        """Its rows with their numbers from 0, for work that must keep their order."""
        shadowed = any(name.lower() == "file_row_number" for name in self.types)
        number = "row_number() OVER () - 1" if shadowed else "file_row_number"
        return f"(SELECT *, {number} AS {self.position} FROM {self.sql})"

    @property
    def columns(self) -> str:
        return ", ".join(map(quote, self.types))

    def slice_sql(self, offset: int, limit: int, columns: Iterable[str] = ()) -> str:
        """Unlike OFFSET, this reads only the row groups that hold the rows."""
        return (
            f"SELECT {self.chosen(columns)} FROM {self.numbered} "
            f"WHERE {self.position} >= {offset:d} AND {self.position} < {offset + limit:d}"
        )

    def chosen(self, names: Iterable[str]) -> str:
        return ", ".join(quote(self.find(name)) for name in names) or self.columns

    def find(self, name: str, field: str | None = None) -> str:
        return find_name(name, self.types, field)

    def kind(self, name: str) -> str:
        return kind_of(self.types[name])
