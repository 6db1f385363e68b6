from apps.common.db import db
from apps.tables import naming
from apps.tables.matching import Pair, pair_up
from apps.tables.models import StoredTable
from apps.tables.relation import Relation, quote
from apps.tables.sandbox import Sandbox
from apps.tables.session import session
from apps.tables.wiring import TRANSFORM, TableOutput, TableParams, columns_param, input_table
from apps.workflows.sdk import Context, Effect, node, param


class Params(TableParams):
    name: str = param(
        ("Stored table of the rows seen", "이미 본 행을 저장한 표"),
        widget="stored_table",
        min_length=1,
        help=(
            "Once the rows are delivered, add them to it with “Save to stored table”. It need not exist yet.",
            "행을 전달한 뒤 “저장된 표에 쓰기”로 이 표에 추가하세요. 아직 없어도 됩니다.",
        ),
    )
    keys: list[str] = columns_param(
        ("Rows are the same if they agree in", "같은 행인지 판단할 열"),
        min_length=1,
        help=("A row in which all of them are empty is always new.", "이 열이 모두 빈 행은 항상 새 행입니다."),
    )


@node(
    "table.only_new",
    title=("Only new rows", "새 행만"),
    ko="저장된 표에 아직 없는 행만 하나씩 남깁니다.",
    icon="sparkles",
    keywords=("seen", "unseen", "already sent", "watch", "incremental", "이미 본", "신규", "새 소식"),
    summary=("name", "keys"),
    effect=Effect.READ,
    volatile=True,
    **TRANSFORM,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Keep one of each row that a stored table does not hold yet."""
    table = await input_table(ctx, params.table)
    stored = await db(naming.open_in_run, ctx.user_id, ctx.run_id, "use", StoredTable, params.name)
    async with session(ctx.files) as work:
        seen = await work.open(stored.blob_id) if stored and stored.row_count and table.row_count else None
        new = await work.save(await work.run(_new_sql, await work.open(table), seen, params.keys))
    ctx.log(f"{new.row_count:,} of {table.row_count:,} rows are new.")
    return TableOutput(table=new)


def _new_sql(box: Sandbox, table: Relation, seen: Relation | None, names: list[str]) -> str:
    keys = [quote(table.find(name, "keys")) for name in names]
    unseen = f"{table.numbered} a"
    if seen:
        pairs = pair_up(box, table, seen, [Pair(left=name) for name in names], False, "keys")
        unseen += f" ANTI JOIN {seen.sql} b ON " + " AND ".join(
            f"{pair.a_key} IS NOT DISTINCT FROM {pair.b_key}" for pair in pairs
        )
    firsts = f"SELECT min(a.{table.position}) FROM {unseen} GROUP BY {', '.join(f'a.{key}' for key in keys)}"
    blank = " AND ".join(f"{key} IS NULL" for key in keys)
    return (
        f"SELECT {table.columns} FROM {table.numbered} "
        f"WHERE {table.position} IN ({firsts}) OR ({blank}) ORDER BY {table.position}"
    )
