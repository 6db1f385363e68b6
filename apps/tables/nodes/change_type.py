from typing import Literal

from apps.tables.reading.options import (
    TYPE_NAMES,
    ColumnType,
    DateOrder,
    DecimalMark,
    Reading,
    date_order_param,
    decimal_param,
)
from apps.tables.reading.retyping import retype
from apps.tables.session import session
from apps.tables.wiring import TRANSFORM, TableOutput, TableParams, columns_param, input_table
from apps.workflows.sdk import Context, UserError, node, param


class Params(TableParams):
    columns: list[str] = columns_param(("Columns", "열"), min_length=1)
    to: ColumnType = param(("New type", "새 형식"), "number", choices=TYPE_NAMES)
    otherwise: Literal["stop", "empty"] = param(
        ("If a value cannot be converted", "바꿀 수 없는 값이 있으면"),
        "stop",
        choices={"stop": ("Stop, and show it", "멈추고 알려 주기"), "empty": ("Make it empty", "빈 값으로 두기")},
    )
    decimal: DecimalMark = decimal_param()
    date_order: DateOrder = date_order_param()


@node(
    "table.change_type",
    title=("Change type", "형식 바꾸기"),
    ko="열을 텍스트, 숫자, 날짜 등 다른 형식으로 바꿉니다.",
    icon="transform",
    keywords=("cast", "convert", "parse", "number", "date", "변환", "타입", "숫자", "날짜"),
    summary=("columns", "to"),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Convert columns to text, numbers, dates or another type."""
    table, reading = await input_table(ctx, params.table), Reading()
    types, lenient = dict.fromkeys(params.columns, params.to), params.otherwise == "empty"
    async with session(ctx.files) as work:
        source = await work.open(table)
        try:
            result = await work.run(retype, source, types, reading, params.decimal, params.date_order, lenient)
        except UserError as error:
            error.field = "columns" if error.field == "types" else error.field
            raise
        for note in reading.notes:
            ctx.log(note.message)
        return TableOutput(table=await work.store(result))
