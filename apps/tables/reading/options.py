"""What a user may say about a file, and what the reader says back."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, Field

from apps.workflows.sdk import NodeParams, Table, Text, UserError, param

ColumnType = Literal["text", "number", "integer", "date", "datetime", "boolean"]
DecimalMark = Literal["auto", "point", "comma"]
DateOrder = Literal["auto", "dmy", "mdy", "ymd"]

AUTO: Text = ("Automatic", "자동")
TYPE_NAMES: dict[str, Text] = {
    "text": ("Text", "텍스트"),
    "number": ("Number", "숫자"),
    "integer": ("Whole number", "정수"),
    "date": ("Date", "날짜"),
    "datetime": ("Date and time", "날짜와 시간"),
    "boolean": ("True or false", "참/거짓"),
}


def decimal_param() -> Any:
    choices = {"auto": AUTO, "point": ("Point: 1,234.5", "점: 1,234.5"), "comma": ("Comma: 1.234,5", "쉼표: 1.234,5")}
    return param(("Decimal mark", "소수점 기호"), "auto", choices=choices, advanced=True)


def date_order_param() -> Any:
    choices = {
        "auto": AUTO,
        "dmy": ("Day first: 31/01/2026", "일/월/연: 31/01/2026"),
        "mdy": ("Month first: 01/31/2026", "월/일/연: 01/31/2026"),
        "ymd": ("Year first: 26/01/31", "연/월/일: 26/01/31"),
    }
    return param(("Date order", "날짜 순서"), "auto", choices=choices, advanced=True)


class ReadOptions(NodeParams):
    """Whatever is left out is worked out from the file."""

    sheet: str = param(
        ("Sheet", "시트"), "", advanced=True, help=("In JSON, the key of the list.", "JSON에서는 목록의 키.")
    )
    encoding: str = param(("Encoding", "인코딩"), "", advanced=True, help=("Such as cp949.", "예: cp949"))
    delimiter: str = param(("Separator", "구분 기호"), "", advanced=True, pattern=r"^([^\"\r\n]|tab|none)?$")
    quoted: bool = param(("Quotation marks enclose values", "따옴표가 값을 감쌈"), True, advanced=True)
    skip_rows: int | None = param(("Rows above the header", "머리글 위의 행 수"), None, advanced=True, ge=0, le=10_000)
    header_rows: int | None = param(("Header rows", "머리글 행 수"), None, advanced=True, ge=0, le=50)
    decimal: DecimalMark = decimal_param()
    date_order: DateOrder = date_order_param()
    keep_totals: bool = param(
        ("Keep total rows and footnotes", "합계 행과 각주 유지"),
        False,
        advanced=True,
        help=(
            "Otherwise a total or subtotal row that adds up others is left out, so that no sum counts it twice.",
            "끄면 다른 행의 합인 합계·소계 행을 빼서 합계가 두 배가 되지 않게 합니다.",
        ),
    )
    types: dict[str, ColumnType] = param(("Column types", "열 형식"), {}, widget="column_types", advanced=True)


class ReadingNote(BaseModel):
    message: str
    message_ko: str


class Reading(BaseModel):
    """How the file was understood. `notes` tell of everything that was left out, emptied or assumed."""

    format: str = ""
    sheet: str | None = None
    sheets: list[str] = Field(default_factory=list)
    encoding: str | None = None
    delimiter: str | None = None
    skip_rows: int | None = None
    header_rows: int | None = None
    top_rows: list[list[str]] = Field(default_factory=list)  # as in the file, for choosing the header
    notes: list[ReadingNote] = Field(default_factory=list)

    def note(self, message: str, ko: str) -> None:
        if (note := ReadingNote(message=message, message_ko=ko)) not in self.notes:
            self.notes.append(note)


class Read(BaseModel):
    table: Table
    reading: Reading


def unreadable(message: str, ko: str, field: str = "file") -> UserError:
    return UserError(message, ko=ko, code="table.unreadable", field=field)


def listed(items: Iterable[str], most: int = 5) -> str:
    items = list(items)
    return ", ".join(f"“{item[:80]}{'…' * (len(item) > 80)}”" for item in items[:most]) + (
        ", …" if len(items) > most else ""
    )
