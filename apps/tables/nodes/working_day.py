import re
from contextlib import suppress
from datetime import date

from apps.tables import data
from apps.tables.relation import find_name
from apps.tables.wiring import TRANSFORM, TableParams, column_param, input_table
from apps.workflows.engine.expressions.functions.dates import today
from apps.workflows.sdk import Context, NodeOutputs, Routed, UserError, node, param

MOST_ROWS = 100_000
# With the year first, since 01/02/2027 has two meanings.
_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)$|(\d{4})\D{1,2}(\d\d?)\D{1,2}(\d\d?)(?!\d)(?!.*[~–])")


class Params(TableParams):
    column: str = column_param(("Column of holiday dates", "휴일 날짜 열"), min_length=1)
    weekends: bool = param(("Saturday and Sunday are days off", "토요일과 일요일도 쉼"), True)
    zone: str = param(
        ("Time zone", "시간대"),
        "",
        help=("Empty: the schedule's, or else Seoul's.", "비우면 일정의 시간대, 일정이 없으면 서울입니다."),
        advanced=True,
    )
    day: date | None = param(("A day other than today", "오늘이 아닌 날짜"), None, advanced=True)


class Outputs(NodeOutputs):
    working: bool
    day: str


@node(
    "table.working_day",
    title=("Working day?", "근무일인가?"),
    ko="오늘이 휴일 표에 있거나 주말인지에 따라 흐름을 나눕니다.",
    icon="calendar-check",
    keywords=("holiday", "business day", "calendar", "weekend", "휴일", "공휴일", "영업일", "평일"),
    summary=("column",),
    outputs=Outputs,
    ports=("working", "off"),
    port_titles={"working": ("Working day", "근무일"), "off": ("Day off", "휴일")},
    gate=True,
    volatile=True,
    **TRANSFORM | {"gives": None},
)
async def run(params: Params, ctx: Context) -> Routed:
    """Go one way on a working day, and the other on a weekend or a date in a table of holidays."""
    table = await input_table(ctx, params.table)
    name = find_name(params.column, (column.name for column in table.columns), "column")
    texts = (str(row[name] or "").strip() for row in await data.rows(ctx.files, table, MOST_ROWS, [name]))
    holidays = {_date(text) for text in texts if text}
    day = params.day or date.fromisoformat(today(params.zone))
    if all(holiday.year != day.year for holiday in holidays):
        ctx.log(f"The table has no holiday in {day.year}.")
    working = day not in holidays and not (params.weekends and day.isoweekday() > 5)
    return Routed(Outputs(working=working, day=day.isoformat()), ["working" if working else "off"])


def _date(text: str) -> date:
    if found := _DATE.match(text):
        with suppress(ValueError):
            return date(*map(int, filter(None, found.groups())))
    raise UserError(
        f"“{text[:60]}” is not one date. Write each holiday in a row of its own, like 2027-03-01.",
        ko=f"“{text[:60]}”은(는) 날짜 하나가 아닙니다. 휴일을 2027-03-01처럼 한 행에 하나씩 쓰세요.",
        field="column",
    )
