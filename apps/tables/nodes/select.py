from apps.tables.relation import Relation, quote, select_list
from apps.tables.sandbox import Sandbox
from apps.tables.wiring import (
    TRANSFORM,
    TableOutput,
    TableParams,
    column_param,
    columns_param,
    transform,
)
from apps.workflows.sdk import (
    Context,
    NodeParams,
    UserError,
    node,
    param,
)


class Renaming(NodeParams):
    column: str = column_param(("Column", "열"))
    to: str = param(("New name", "새 이름"), min_length=1)


class Params(TableParams):
    keep: list[str] = columns_param(
        ("Keep, in this order", "남길 열 (이 순서로)"),
        [],
        help=("Leave it empty to keep all.", "비워 두면 모두 남깁니다."),
    )
    remove: list[str] = columns_param(("Remove", "뺄 열"), [])
    rename: list[Renaming] = param(("Rename", "이름 바꾸기"), [])


@node(
    "table.select",
    title=("Select columns", "열 고르기"),
    ko="열을 고르고, 순서와 이름을 바꿉니다.",
    icon="columns-3",
    keywords=("rename", "reorder", "drop", "remove", "열 선택", "이름 변경", "열 삭제"),
    summary=("keep", "remove", "rename"),
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Keep, remove, reorder and rename columns."""

    def sql(_: Sandbox, table: Relation) -> str:
        kept = [table.find(name, "keep") for name in params.keep] or list(table.types)
        removed = {table.find(name, "remove") for name in params.remove}
        renamed = {table.find(each.column, "rename"): each.to for each in params.rename}
        columns = [(renamed.get(name, name), quote(name)) for name in dict.fromkeys(kept) if name not in removed]
        if not columns:
            raise UserError("Keep at least one column.", ko="열을 하나 이상 남기세요.", field="remove")
        names = [name.lower() for name, _ in columns]
        if twice := next((name for name in renamed.values() if names.count(name.lower()) > 1), None):
            raise UserError(
                f"Two columns would be named “{twice}”.", ko=f"“{twice}” 열이 두 개가 됩니다.", field="rename"
            )
        return f"SELECT {select_list(columns)} FROM {table.sql}"

    return await transform(ctx, params, sql)
