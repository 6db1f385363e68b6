"""What a sheet says and the workbook library does not pass on. Each format's module finds what it can."""

import re

Padded = dict[int, dict[int, str]]  # by row and column, the formats such as 00000 that show a number as a code
Merge = tuple[tuple[int, int], tuple[int, int]]  # its first and its last cell, each as a row and a column


class Marks:
    def uncalculated(self) -> str | None:
        """An early cell with a formula and no result, as in a workbook that a program wrote and nobody has opened."""
        return None

    def padded_cells(self) -> Padded:
        return {}

    def merges(self) -> list[Merge] | None:
        """None leaves it to the library."""
        return None


def padding_of(number_format: str) -> str | None:
    code = re.sub(r'[\\"]|;.*', "", number_format)
    return code if re.fullmatch(r"0[0 -]*0", code) else None


def pad(digits: str, code: str) -> str:
    """The number as the format shows it: 1234 under 000-000 is 001-234."""
    places = code.count("0")
    digits = digits.zfill(places)
    last = iter(digits[-places:])
    return digits[:-places] + "".join(next(last) if mark == "0" else mark for mark in code)
