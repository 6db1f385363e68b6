from apps.tables.formulas.compiler import compile_formula
from apps.tables.formulas.functions import SIGNATURES
from apps.tables.relation import Relation, quote, select_list
from apps.tables.sandbox import Sandbox
from apps.tables.wiring import (
    TRANSFORM,
    TableOutput,
    TableParams,
    transform,
)
from apps.workflows.sdk import (
    Context,
    Interpolated,
    UserError,
    node,
    param,
)


class Params(TableParams):
    name: str = param(
        ("Column to make", "만들 열"),
        min_length=1,
        help=("The name of an existing column replaces it.", "이미 있는 열 이름을 쓰면 그 열을 바꿉니다."),
    )
    formula: Interpolated = param(
        ("Formula", "수식"),
        widget="formula",
        options={"functions": SIGNATURES},
        help=(
            "As in a spreadsheet, with columns in brackets: round([sales] / [people] * 1000, 2)",
            "스프레드시트처럼 쓰고 열 이름은 대괄호로 감쌉니다: round([매출] / [인원] * 1000, 2)",
        ),
    )


@node(
    "table.formula",
    title=("Formula", "수식"),
    ko="수식으로 계산한 열을 추가합니다.",
    icon="math-function",
    keywords=("calculate", "add column", "compute", "replace", "계산", "열 추가", "파생"),
    summary=("name", "formula"),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Add a column that a formula works out for each row."""

    def sql(box: Sandbox, table: Relation) -> str:
        columns = {name.lower(): (name, quote(name)) for name in table.types}
        columns[params.name.lower()] = params.name, compile_formula(box, table, params.formula).sql
        return f"SELECT {select_list(columns.values())} FROM {table.numbered}"

    try:
        return await transform(ctx, params, sql)
    except UserError as error:
        error.field = error.field or "formula"
        raise
