from apps.tables.columns import operand, unify
from apps.tables.relation import Relation, literal, quote, select_list
from apps.tables.sandbox import Sandbox
from apps.tables.wiring import (
    TRANSFORM,
    TableOutput,
    TableParams,
    columns_param,
    transform,
)
from apps.workflows.sdk import (
    Context,
    UserError,
    node,
    param,
)


class Params(TableParams):
    keep: list[str] = columns_param(("Columns that stay", "그대로 둘 열"), [])
    columns: list[str] = columns_param(
        ("Columns that become rows", "행으로 바꿀 열"),
        [],
        help=("Leave it empty for all the others.", "비워 두면 나머지 모든 열입니다."),
    )
    name: str = param(("Column for their names", "이름을 담을 열"), "name", min_length=1)
    value: str = param(("Column for their values", "값을 담을 열"), "value", min_length=1)


@node(
    "table.unpivot",
    title=("Unpivot", "피벗 해제"),
    ko="여러 열을 이름과 값의 행으로 바꿉니다.",
    icon="table-row",
    keywords=("melt", "long", "stack", "언피벗", "세로로"),
    summary=("keep", "columns"),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Turn columns into rows of a name and a value."""

    def sql(box: Sandbox, table: Relation) -> str:
        kept = [table.find(name, "keep") for name in params.keep]
        melted = [table.find(name, "columns") for name in params.columns] or [n for n in table.types if n not in kept]
        kept = kept or [name for name in table.types if name not in melted]
        if not melted or not (values := unify(*(operand(box, table, name) for name in melted))):
            kinds = ", ".join(f"“{name}” ({kind})" for kind, name in {table.kind(n): n for n in melted}.items())
            raise UserError(
                f"The columns that become rows must be of one type. They include: {kinds}.",
                ko=f"행으로 바꿀 열은 형식이 모두 같아야 합니다. 지금 고른 열: {kinds}.",
                field="columns",
            )
        columns = [
            *((name, quote(name)) for name in kept),
            (params.name, f"unnest([{', '.join(map(literal, melted))}])"),
            (params.value, f"unnest([{', '.join(value.sql for value in values)}])"),
        ]
        return f"SELECT {select_list(columns)} FROM {table.sql}"

    return await transform(ctx, params, sql)
