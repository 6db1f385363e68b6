"""CSV and its kin, as a grid."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from apps.tables.reading.forms import cell_kind
from apps.tables.reading.header import Row
from apps.tables.reading.options import Reading, ReadOptions, unreadable
from apps.tables.reading.text import wrong_encoding
from apps.tables.staging import MAX_ROW_BYTES, Staged

SHORTCUT_BYTES = 100_000
_SAMPLE = 2**16
_NO_DELIMITER = "\x1f"


class DelimitedGrid:
    ragged_is_wrong = True

    def __init__(self, path: Path, options: ReadOptions, reading: Reading) -> None:
        self.path = path
        self.has_real_fractions: set[int] = set()
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            self.sample = file.read(_SAMPLE)
            if file.read(1):
                self.sample = self.sample[: self.sample.rfind("\n") + 1] or self.sample
        with path.open("rb") as end:
            end.seek(max(0, path.stat().st_size - 1))
            self.ends_in_mid_line = end.read() not in b"\r\n"
        if len(re.findall(r"[\x01-\x08\x0e-\x19]", self.sample)) > len(self.sample) / 50 + 2:
            raise unreadable(
                "This is not a table file. Use CSV, TSV, Excel, JSON or Parquet.",
                "표 파일이 아닙니다. CSV, TSV, Excel, JSON, Parquet 파일을 쓰세요.",
            )
        declared = re.match(r'"?sep=(.)"?\s*[\r\n]', self.sample)
        self.declares_delimiter = bool(declared)
        given = {"tab": "\t", "none": _NO_DELIMITER}.get(options.delimiter, options.delimiter)
        self.delimiter = given or (declared[1] if declared else _find_delimiter(self.sample))
        self.quoted = options.quoted and self._looks_quoted()
        reading.delimiter = {"\t": "tab", _NO_DELIMITER: "none"}.get(self.delimiter, self.delimiter)

    def _looks_quoted(self) -> bool:
        """Tab-separated exports often quote nothing, so that a value may begin with a quotation mark."""
        mark = re.escape(self.delimiter)
        stray = re.search(rf'(?m)(?:^|{mark})"[^"{mark}\r\n]+"[^"{mark}\r\n]', self.sample)
        return not (stray and self.delimiter in ("\t", "|", _NO_DELIMITER))

    def _reader(self, lines: Iterable[str]) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=True, strict=True)

    def rows(self, body_start: int | None = None) -> Iterator[Row]:
        with self.path.open(encoding="utf-8-sig", newline="") as file:
            reader, ended = self._reader(self._lines(file)), 0
            try:
                for row in reader:
                    yield row if ended or not self.declares_delimiter else []
                    ended = reader.line_num
            except UnicodeDecodeError as error:
                raise wrong_encoding("utf-8", ended + 1 + error.object[: error.start].count(b"\n")) from error
            except csv.Error as error:
                raise unreadable(
                    f"A quotation mark on line {ended + 1:,} is not closed where its value ends. Mend the line, "
                    "or turn off “Quotation marks enclose values” (quoted).",
                    f"{ended + 1:,}번째 줄의 따옴표가 값의 끝에서 닫히지 않았습니다. 그 줄을 고치거나 "
                    "“따옴표가 값을 감쌈”(quoted)을 끄세요.",
                    "quoted",
                ) from error

    def _lines(self, file: TextIO) -> Iterator[str]:
        spaced = re.compile(rf'(?<=[^"]") +(?={re.escape(self.delimiter)}|[\r\n]*$)')
        while line := file.readline(MAX_ROW_BYTES // 4):
            if len(line) == MAX_ROW_BYTES // 4:
                raise unreadable(
                    "A line of this file is longer than a million characters.",
                    "백만 자가 넘는 줄이 있어 읽을 수 없습니다.",
                )
            if '" ' in line and re.fullmatch(r'(?:[^"]*"[^"]*")+\s*[^"]*', line) and '""' not in line:
                line = _unpadded(line, spaced)
            yield line.removesuffix("\x1a")  # the end-of-file mark of old Windows programs

    def shortcut(self, body_start: int, width: int) -> tuple[Staged, list[Row]] | None:
        size = self.path.stat().st_size
        if size < SHORTCUT_BYTES or f'{self.delimiter} "' in self.sample or not self.delimiter.isascii():
            return None
        reader = self._reader(io.StringIO(self.sample, newline=""))
        with self.path.open("rb") as file:
            file.seek(max(0, size - _SAMPLE // 4))
            lines = file.read().decode(errors="replace").split("\n")[1:]
        try:
            top = list(itertools.islice(reader, body_start + 1))
            tail = list(self._reader(lines))
        except csv.Error:
            return None
        if reader.line_num != body_start + 1 or not all(top):  # DuckDB counts such lines in its own way
            return None
        return Staged(self.path, width, self.delimiter, self.quoted, body_start, ours=False), tail


def _unpadded(line: str, spaced: re.Pattern[str]) -> str:
    """Without the spaces between a closing quotation mark and the separator, which the parser refuses."""
    return spaced.sub(lambda gap: gap[0] if line.count('"', 0, gap.start()) % 2 else "", line)


def _find_delimiter(sample: str) -> str:
    """The one that splits the most rows into the same number of values."""
    scores = {}
    for delimiter in [mark for mark in "\t;|," if mark in sample]:
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
        rows = [row for row in itertools.islice(reader, 200) if "".join(row).strip()]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            continue
        width, count = widths.most_common(1)[0]
        split = [row for row in rows if len(row) > 1]
        if len(rows[0]) == 1 and _is_one_column(delimiter, rows, split):
            continue
        scores[delimiter] = (round((count + len(split)) / len(rows), 1), width > 2 or delimiter != ",")
    return max(scores, key=scores.__getitem__, default=_NO_DELIMITER)


def _is_one_column(delimiter: str, rows: list[Row], split: list[Row]) -> bool:
    """With an unsplit first line: is that a title above a table, or the name of a column that holds this mark?"""
    if all(cell_kind(delimiter.join(row)) == "number" for row in split):
        return True
    among = rows[rows.index(split[0]) :]

    return len(split) < 0.7 * len(among) or len(split) < 2
