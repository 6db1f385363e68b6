"""Rows of text in a delimited UTF-8 file, which is the fastest way to hand them to DuckDB."""

import csv
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from apps.tables.relation import check_width, literal
from apps.tables.sandbox import Sandbox

MAX_ROW_BYTES = 4 * 2**20
_BATCH = 2000

csv.field_size_limit(MAX_ROW_BYTES)


@dataclass(frozen=True)
class Staged:
    """Its columns are c0, c1 and so on. An empty cell is null."""

    path: Path
    width: int
    delimiter: str = ","
    quoted: bool = True
    skip: int = 0
    ours: bool = True  # written here, so its lines end in LF whatever its values hold

    @property
    def sql(self) -> str:
        columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(self.width))
        new_line = r"new_line = '\n', " if self.ours else ""
        mark = literal('"' if self.quoted else "")
        return (
            f"read_csv({literal(self.path)}, columns = {{{columns}}}, delim = {literal(self.delimiter)}, "
            f"quote = {mark}, escape = {mark}, skip = {self.skip}, header = false, auto_detect = false, "
            f"strict_mode = true, hive_partitioning = false, compression = 'none', "
            f"{new_line}max_line_size = {MAX_ROW_BYTES}, buffer_size = {MAX_ROW_BYTES * 2})"
        )


def stage(box: Sandbox, rows: Iterable[Sequence[str]], width: int = 1) -> Staged:
    """Write the rows, padding the short ones to the longest."""
    path, ragged, started, width = box.new_path(".csv"), False, False, max(width, 1)
    remaining = iter(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        while batch := list(itertools.islice(remaining, _BATCH)):
            box.check()
            if (longest := max(map(len, batch))) > width:
                check_width(longest)
                width, ragged = longest, started
            writer.writerows(row if len(row) == width else [*row, *[""] * (width - len(row))] for row in batch)
            started = True
    if not ragged:
        return Staged(path, width)
    with path.open(encoding="utf-8", newline="") as file:
        return stage(box, csv.reader(file), width)
