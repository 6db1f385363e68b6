from decimal import Decimal

from apps.tables import arithmetic, parquet
from apps.tables.matching import TWO_TABLES, Pair, Paired, TwoTableParams, on_sql, pair_up, repeated_key
from apps.tables.relation import NUMERIC, Relation, literal, select_list
from apps.tables.sandbox import Sandbox
from apps.tables.session import session
from apps.tables.wiring import input_table
from apps.workflows.sdk import Context, NodeOutputs, Table, UserError, node, param


class Params(TwoTableParams):
    compare: list[Pair] = param(
        ("Compare", "비교할 열"),
        [],
        help=("Leave it empty for all columns that both tables have.", "비워 두면 양쪽에 모두 있는 열을 비교합니다."),
    )
    tolerance: Decimal = param(("Numbers may differ by", "숫자의 허용 오차"), 0, ge=0, advanced=True)


class Outputs(NodeOutputs):
    table: Table
    matched: Table
    different: Table
    missing: Table
    differences: int  # different and missing rows together


@node(
    "table.compare",
    title=("Compare tables", "표 비교"),
    ko="두 표를 기준 열로 맞춰, 같은 행, 다른 행, 한쪽에만 있는 행으로 나눕니다.",
    icon="git-compare",
    keywords=("diff", "reconcile", "changes", "대사", "차이", "대조"),
    summary=("on",),
    **TWO_TABLES,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Match two tables by key, and split the rows into matched, different and missing from one side."""
    tables = await input_table(ctx, params.left, "left"), await input_table(ctx, params.right, "right")
    async with session(ctx.files) as work:
        left, right = [await work.open(table) for table in tables]
        result = await work.run(parquet.write, await work.run(_compared_sql, left, right, params))
        matched, different, missing = [
            await work.save(f"FROM {result.sql} WHERE status {test}")
            for test in ("= 'matched'", "= 'different'", "LIKE 'only%'")
        ]
        table = await work.store(result)
    ctx.log(
        f"{matched.row_count:,} matched, {different.row_count:,} different, {missing.row_count:,} on one side only."
    )
    differences = different.row_count + missing.row_count
    return Outputs(table=table, matched=matched, different=different, missing=missing, differences=differences)


def _compared_sql(box: Sandbox, left: Relation, right: Relation, params: Params) -> str:
    keys = pair_up(box, left, right, params.on, params.loose, "on")
    for table, alias, side in ((left, "a", ("left", "왼쪽")), (right, "b", ("right", "오른쪽"))):
        if key := repeated_key(box, table, alias, [getattr(each, f"{alias}_key") for each in keys]):
            raise UserError(
                f"Several {side[0]} rows have the key “{key}”. Match by more columns, or group the rows first.",
                ko=f"{side[1]} 표에 기준 값이 “{key}”인 행이 여러 개 있습니다. 기준 열을 늘리거나 먼저 집계하세요.",
                field="on",
            )
    shared = {name.lower() for name in right.types} - {name.lower() for key in keys for name in (key.left, key.right)}
    pairs = params.compare or [Pair(left=name) for name in left.types if name.lower() in shared]
    if not pairs and len(left.types) > len(keys) < len(right.types):
        raise UserError(
            "The tables share no column but the key. Say which columns to compare.",
            ko="기준 열 말고는 이름이 같은 열이 없습니다. 비교할 열을 지정하세요.",
            field="compare",
        )
    values = pair_up(box, left, right, pairs, params.loose, "compare")
    changed = ", ".join(
        f"CASE WHEN {_differs(each, params.tolerance)} THEN {literal(each.left)} END" for each in values
    )
    changed = f"nullif(concat_ws(', ', {changed or 'NULL'}), '')"
    in_left, in_right = f"a.{left.position} IS NOT NULL", f"b.{right.position} IS NOT NULL"
    status = (
        f"CASE WHEN NOT {in_right} THEN 'only_left' WHEN NOT {in_left} THEN 'only_right' "
        f"WHEN {changed} IS NULL THEN 'matched' ELSE 'different' END"
    )
    columns = [("status", status), *((key.left, key.either) for key in keys)]
    for each in values:
        columns += [(f"{each.left}_left", each.a.sql), (f"{each.right}_right", each.b.sql)]
        if each.a.kind in NUMERIC:
            columns.append((f"{each.left}_difference", arithmetic.add(each.a, "-", each.b).sql))
    columns.append(("changed", f"CASE WHEN {in_left} AND {in_right} THEN {changed} END"))
    return (
        f"SELECT {select_list(columns)} FROM {left.numbered} a FULL JOIN {right.numbered} b ON {on_sql(keys)} "
        f"ORDER BY a.{left.position}, b.{right.position}"
    )


def _differs(pair: Paired, tolerance: Decimal) -> str:
    distinct = f"{pair.a_key} IS DISTINCT FROM {pair.b_key}"
    if not tolerance or pair.a.kind not in NUMERIC:
        return distinct
    gap = arithmetic.add(pair.a, "-", pair.b)
    excess = arithmetic.add(arithmetic.Value(f"abs({gap.sql})", gap.type), "-", arithmetic.number(tolerance))
    return f"coalesce({excess.sql} > 0, {distinct})"
