import re
from typing import Any, Literal

from apps.tables import parquet
from apps.tables.aggregates import Function, aggregate_sql, function_param
from apps.tables.columns import number_column
from apps.tables.relation import NUMERIC, TEMPORAL, Relation, quote, select_list
from apps.tables.sandbox import Sandbox
from apps.tables.session import session
from apps.tables.wiring import (
    TRANSFORM,
    TableParams,
    column_param,
    columns_param,
    input_table,
)
from apps.workflows.sdk import (
    Context,
    NodeOutputs,
    Table,
    UserError,
    node,
    param,
)

ChartType = Literal["bar", "line", "scatter", "pie"]
MOST_POINTS = {"bar": 1000, "line": 10_000, "scatter": 10_000, "pie": 50}
_LABEL_KINDS: dict[str, list[tuple[str, ...]]] = {"scatter": [NUMERIC], "line": [TEMPORAL, ("text",)]}
_NOT_AN_AMOUNT = re.compile(r"(?i)(^|[ _])(id|no|year|code)\.?$|(?-i:ID$)|번호|순번|연번|코드|[연년]도$")


class Params(TableParams):
    type: ChartType = param(
        ("Type", "종류"),
        "bar",
        choices={
            "bar": ("Bar", "막대"),
            "line": ("Line", "선"),
            "scatter": ("Scatter", "산점도"),
            "pie": ("Pie", "원"),
        },
    )
    x: str = column_param(
        ("Labels or X axis", "항목 또는 X축"),
        "",
        help=("By default, the first that fits.", "비워 두면 알맞은 첫 열을 씁니다."),
    )
    y: list[str] = columns_param(
        ("Values", "값"), [], max_length=20, help=("By default, the first numbers.", "비워 두면 첫 숫자 열을 씁니다.")
    )
    function: Function = function_param(
        help=("For rows that have the same label.", "항목이 같은 행에 적용합니다."),
        show_if={"type": ["bar", "line", "pie"]},
    )
    title: str = param(("Title", "제목"), "")


class Series(NodeOutputs):
    name: str
    values: list[Any]


class Chart(NodeOutputs):
    kind: Literal["chart"] = "chart"
    type: ChartType
    title: str
    x: str
    labels: list[Any]
    series: list[Series]


class Outputs(NodeOutputs):
    chart: Chart
    table: Table


@node(
    "table.chart",
    title=("Chart", "차트"),
    ko="표로 막대, 선, 산점도, 원 차트를 그립니다. 뒤에 이어 저장한 엑셀 파일에는 차트도 들어갑니다.",
    icon="chart-bar",
    keywords=("graph", "plot", "bar", "line", "pie", "scatter", "그래프", "시각화", "막대"),
    summary=("type", "y"),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Draw a bar, line, scatter or pie chart of a table. A workbook written from this node holds the chart too."""
    table = await input_table(ctx, params.table)
    async with session(ctx.files) as work:
        return Outputs(chart=await work.run(_chart, await work.open(table), params), table=table)


def _chart(box: Sandbox, table: Relation, params: Params) -> Chart:
    x = table.find(params.x, "x") if params.x else _likely_x(box, table, params.type)
    ys = [table.find(name, "y") for name in params.y] or _likely_y(table, x)
    most = MOST_POINTS[params.type]
    if params.type == "pie" and len(ys) > 1:
        raise UserError("A pie shows one column of values.", ko="원 차트에는 값 열을 하나만 고르세요.", field="y")
    if params.type == "scatter":
        columns = [number_column(box, table, name, "y" if name in ys else "x").sql for name in (x, *(ys or [x]))]
        rest = ""
    else:
        function = params.function if ys else "count"
        if function in ("min", "max", "first", "last", "join"):
            for name in ys:
                number_column(box, table, name, "y")
        columns = [quote(x), *(aggregate_sql(box, table, function, name, "y") for name in ys or [""])]
        in_order = params.type == "line" and table.kind(x) in NUMERIC + TEMPORAL
        rest = f"GROUP BY 1 ORDER BY {1 if in_order else f'min({table.position})'}"
    selected = select_list((f"chart {index}", sql) for index, sql in enumerate(columns))
    rows = parquet.plain_rows(box, f"SELECT {selected} FROM {table.numbered} {rest} LIMIT {most + 1}")
    if len(rows) > most:
        raise UserError(
            f"This chart would have more than {most:,} points. Choose other labels, or group or filter the rows first.",
            ko=f"차트의 항목이 {most:,}개를 넘습니다. 다른 항목 열을 고르거나 먼저 집계하거나 거르세요.",
            field="x",
        )
    labels, *values = [[row[f"chart {index}"] for row in rows] for index in range(len(columns))]
    if params.type == "pie" and any(value is not None and value < 0 for value in values[0]):
        raise UserError("A pie cannot show negative values.", ko="원 차트에는 음수를 표시할 수 없습니다.", field="y")
    combined = params.type != "scatter" and len(rows) < parquet.count(box, table)
    names = [f"{name} ({params.function})" if combined else name for name in ys] or ["count"]
    series = [Series(name=name, values=each) for name, each in zip(names, values, strict=True)]
    return Chart(type=params.type, title=params.title, x=x, labels=labels, series=series)


def _likely_x(box: Sandbox, table: Relation, chart: str) -> str:
    """The first column of a fitting kind whose values differ and are few enough to draw."""
    kinds = _LABEL_KINDS.get(chart, [("text",), TEMPORAL])
    fitting = [name for group in kinds for name in table.types if table.kind(name) in group][:20]
    for name in fitting:
        if 1 < box.fetch(f"SELECT count(DISTINCT {quote(name)}) FROM {table.sql}")[0][0] <= MOST_POINTS[chart]:
            return name
    return (fitting or list(table.types))[0]


def _likely_y(table: Relation, x: str) -> list[str]:
    numeric = [name for name in table.types if table.kind(name) in NUMERIC and name != x]
    return [name for name in numeric if not _NOT_AN_AMOUNT.search(name)][:1]
