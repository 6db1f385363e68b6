from apps.tables.session import session
from apps.tables.stacking import aligned, union_sql
from apps.tables.wiring import TRANSFORM, TableOutput, input_table, wired_tables
from apps.workflows.sdk import Context, NodeParams, Table, node, param


class Params(NodeParams):
    source_column: str = param(("Column that tells where each row is from", "행의 출처를 적을 열"), "")
    tables: list[Table] | None = param(
        ("Tables", "표 목록"),
        None,
        widget="expression",
        advanced=True,
        help=(
            "Such as a loop's results. Leave it empty to use the tables wired into this node.",
            "예: 반복의 결과. 비워 두면 이 노드에 연결된 표를 씁니다.",
        ),
    )


@node(
    "table.append",
    title=("Append tables", "표 이어 붙이기"),
    ko="여러 표의 행을 차례로 이어 붙입니다. 열은 이름으로 맞춥니다.",
    icon="row-insert-bottom",
    keywords=("union", "concat", "stack", "combine", "합치기", "추가"),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Put the rows of several tables one after another, matching columns by name."""
    tables = wired_tables(ctx) if params.tables is None else {str(n): each for n, each in enumerate(params.tables, 1)}
    if not tables:
        return TableOutput(table=await input_table(ctx, None if params.tables is None else []))
    async with session(ctx.files) as work:
        parts = {source: await work.open(table) for source, table in tables.items()}
        columns, made_text = await work.run(aligned, parts, params.source_column)
        for name in made_text:
            ctx.log(f"Column “{name}” has different types in these tables, so it is now text.")
        return TableOutput(table=await work.save(union_sql(parts.values(), columns)))
