from typing import Literal

from apps.tables.matching import TWO_TABLES, Paired, TwoTableParams, on_sql, pair_up, repeated_key
from apps.tables.relation import Relation, quote, select_list
from apps.tables.session import session
from apps.tables.wiring import (
    input_table,
)
from apps.workflows.sdk import (
    Context,
    NodeOutputs,
    Table,
    node,
    param,
)


class Params(TwoTableParams):
    keep: Literal["left", "inner", "right", "full", "unmatched"] = param(
        ("Keep", "남길 행"),
        "left",
        choices={
            "left": ("All left rows", "왼쪽의 모든 행"),
            "inner": ("Only rows that match", "일치하는 행만"),
            "right": ("All right rows", "오른쪽의 모든 행"),
            "full": ("All rows of both", "양쪽의 모든 행"),
            "unmatched": ("Only left rows with no match", "일치하지 않는 왼쪽 행만"),
        },
    )


class Outputs(NodeOutputs):
    table: Table
    left_unmatched: Table
    right_unmatched: Table


@node(
    "table.join",
    title=("Join tables", "표 결합"),
    ko="기준 열이 같은 행끼리 두 표를 결합하고, 양쪽에서 일치하지 않은 행을 보여 줍니다.",
    icon="arrows-join-2",
    keywords=("vlookup", "lookup", "merge", "match", "조인", "병합", "찾기"),
    summary=("on",),
    **TWO_TABLES,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Combine the rows of two tables that have the same key, and show those of each side that found no match."""
    tables = await input_table(ctx, params.left, "left"), await input_table(ctx, params.right, "right")
    async with session(ctx.files) as work:
        left, right = [await work.open(table) for table in tables]
        keys = await work.run(pair_up, left, right, params.on, params.loose, "on")
        only_left = await work.save(_unmatched_sql(left, "a", right, "b", keys))
        only_right = await work.save(_unmatched_sql(right, "b", left, "a", keys))
        ctx.log(
            f"No match for {only_left.row_count:,} of {tables[0].row_count:,} left rows "
            f"and {only_right.row_count:,} of {tables[1].row_count:,} right rows."
        )
        if params.keep == "unmatched":
            return Outputs(table=only_left, left_unmatched=only_left, right_unmatched=only_right)
        if repeated := await work.run(repeated_key, right, "b", [key.b_key for key in keys]):
            ctx.log(f"Several right rows have the key “{repeated}”. A left row is repeated for each that it matches.")
        joined = await work.save(_joined_sql(left, right, keys, params.keep))
    return Outputs(table=joined, left_unmatched=only_left, right_unmatched=only_right)


def _unmatched_sql(table: Relation, alias: str, other: Relation, other_alias: str, keys: list[Paired]) -> str:
    return (
        f"SELECT {table.columns} FROM {table.numbered} {alias} ANTI JOIN {other.sql} {other_alias} "
        f"ON {on_sql(keys)} ORDER BY {alias}.{table.position}"
    )


def _joined_sql(left: Relation, right: Relation, keys: list[Paired], keep: str) -> str:
    merged = {key.left: key.either for key in keys if keep in ("right", "full")}
    taken = {name.lower() for name in left.types}
    columns = [(name, merged.get(name, f"a.{quote(name)}")) for name in left.types]
    columns += [
        (f"{name}_right" if name.lower() in taken else name, f"b.{quote(name)}")
        for name in right.types
        if all(name != key.right for key in keys)
    ]
    return (
        f"SELECT {select_list(columns)} FROM {left.numbered} a {keep.upper()} JOIN {right.numbered} b "
        f"ON {on_sql(keys)} ORDER BY a.{left.position}, b.{right.position}"
    )
