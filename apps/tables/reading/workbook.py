"""A sheet of an Excel or OpenDocument workbook, as a grid.

The workbook is opened in a child process with a memory limit: a small file can claim billions of cells.
"""

import csv
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from django.conf import settings

from apps.tables.reading.header import Row
from apps.tables.reading.options import Reading, ReadOptions, listed, unreadable
from apps.tables.relation import MAX_COLUMNS, check_width
from apps.tables.sandbox import Sandbox
from apps.tables.staging import Staged

MAX_UNPACKED_BYTES = 2 * 2**30
_CHILD = Path(__file__).with_name("child") / "convert_sheet.py"


class SheetGrid:
    ragged_is_wrong = ends_in_mid_line = False

    def __init__(self, path: Path, options: ReadOptions, reading: Reading, merges: Iterable[Sequence[int]]) -> None:
        """`path` holds the sheet as CSV. A merge is its first row, its last row and its column."""
        self.path, self.reading = path, reading
        self.has_real_fractions: set[int] = set()
        self.tail: list[Row] = []
        self.merges: dict[int, list[tuple[int, int]]] = {}
        for top, bottom, column in merges:
            self.merges.setdefault(top, []).append((column, bottom))
        if not options.sheet and (others := [name for name in reading.sheets if name != reading.sheet]):
            reading.note(
                f"Read the sheet “{reading.sheet}”. Set “Sheet” to read another: {listed(others)}.",
                f"“{reading.sheet}” 시트를 읽었습니다. 다른 시트를 읽으려면 “시트”를 지정하세요: {listed(others)}.",
            )

    def rows(self, body_start: int | None = None) -> Iterator[Row]:
        carried: dict[int, tuple[str, int]] = {}
        with self.path.open(encoding="utf-8", newline="") as file:
            for number, row in enumerate(csv.reader(file)):
                if carried:
                    carried = {column: entry for column, entry in carried.items() if entry[1] >= number}
                    for column, (value, _) in carried.items() if any(row) else ():
                        row[column] = value
                        self.reading.note(
                            "Merged cells are repeated in each of their rows.", "병합된 셀의 값을 각 행에 채웠습니다."
                        )
                if body_start is not None and number >= body_start and number in self.merges:
                    carried |= {at: (row[at], last) for at, last in self.merges[number] if at < len(row)}
                yield row

    def shortcut(self, body_start: int, width: int) -> tuple[Staged, list[Row]] | None:
        return None if self.merges or body_start != 1 else (Staged(self.path, width, skip=1), self.tail)


def workbook_grid(box: Sandbox, path: Path, options: ReadOptions, reading: Reading) -> SheetGrid:
    target = box.new_path(".csv")
    answer = _ask_child(box, box.admit(path, "." + reading.format), target, options.sheet)
    reading.sheets, reading.sheet = answer["sheets"], answer["sheet"]
    if reading.sheet is None:
        raise no_such_sheet(options, reading)
    check_width(answer["width"])
    if cell := answer["uncalculated"]:
        raise unreadable(
            f"Cell {cell} has a formula whose result was never saved. Open the workbook in Excel and save it again.",
            f"{cell} 셀에 계산 결과가 저장되지 않은 수식이 있습니다. Excel에서 열어 다시 저장하세요.",
        )
    grid = SheetGrid(target, options, reading, answer["merges"])
    grid.has_real_fractions, grid.tail = set(answer["fractions"]), answer["tail"]
    return grid


def no_such_sheet(options: ReadOptions, reading: Reading) -> Exception:
    return unreadable(
        f"The file has no sheet “{options.sheet}”. Its sheets: {listed(reading.sheets, 20)}.",
        f"파일에 “{options.sheet}” 시트가 없습니다. 있는 시트: {listed(reading.sheets, 20)}.",
        "sheet",
    )


def zip_format(path: Path) -> str:
    """Which kind of workbook an archive is. Refuses one that would unpack to an absurd size."""
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError) as error:
        raise _damaged(str(error)) from error
    unpacked = sum(sizes.values())
    if unpacked > MAX_UNPACKED_BYTES or unpacked > max(200 * path.stat().st_size, 2**26):
        raise _too_large()
    for member, name in (("xl/workbook.bin", "xlsb"), ("content.xml", "ods"), ("xl/", "xlsx")):
        if any(entry.lower().startswith(member) for entry in sizes):
            return name
    raise unreadable(
        "This is an archive or a document, not a workbook. Unpack it, and upload the table inside.",
        "통합 문서가 아닌 압축 파일이나 문서입니다. 압축을 풀고 안의 표 파일을 올리세요.",
    )


def _ask_child(box: Sandbox, workbook: Path, target: Path, sheet: str) -> dict:
    request = {"sheet": sheet, "memory": settings.TABLE_MEMORY_MB * 2**20, "columns": MAX_COLUMNS}
    command = [sys.executable, str(_CHILD), str(workbook), str(target), json.dumps(request)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, stdin=subprocess.DEVNULL) as child:
        try:
            while True:
                box.check()
                try:
                    out, errors = child.communicate(timeout=0.1)
                    break
                except subprocess.TimeoutExpired:
                    continue
        finally:
            child.kill()
    if child.returncode == 0:
        return json.loads(out)
    if child.returncode < 0 or any(
        sign in errors for sign in (b"MemoryError", b"capacity overflow", b"limit exceeded")
    ):
        raise _too_large()
    if b"PasswordError" in errors:
        raise unreadable(
            "The workbook is protected by a password or by document security. Save a copy without it.",
            "통합 문서에 암호나 문서 보안이 걸려 있습니다. 해제한 사본을 저장해 올리세요.",
        )
    raise _damaged(errors.decode(errors="replace").strip().rpartition("\n")[2].partition(": ")[2])


def _damaged(detail: str) -> Exception:
    return unreadable(
        f"The workbook is damaged ({detail[:200]}). Open it in Excel and save it again.",
        f"통합 문서가 손상되었습니다({detail[:200]}). Excel에서 열어 다시 저장하세요.",
    )


def _too_large() -> Exception:
    return unreadable(
        "The workbook is too large to open. Delete stray cells far from the table, or save the sheet as CSV.",
        "통합 문서가 너무 커서 열 수 없습니다. 표에서 멀리 떨어진 셀을 지우거나 시트를 CSV로 저장하세요.",
    )
