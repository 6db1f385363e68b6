import asyncio
from typing import Literal
from weakref import WeakValueDictionary

from apps.common.db import db
from apps.tables import naming
from apps.tables.matching import repeated_key
from apps.tables.models import StoredTable
from apps.tables.relation import Relation, quote, select_list, unique_names
from apps.tables.sandbox import Sandbox
from apps.tables.session import session
from apps.tables.stacking import Columns, aligned, union_sql
from apps.tables.wiring import TRANSFORM, TableParams, columns_param, input_table
from apps.workflows.sdk import Context, Effect, NodeOutputs, UserError, node, param
from apps.workflows.sdk.spec import RawParams

# Writers in one process take turns. Between processes, the one that comes second starts again.
_turns: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()


class Params(TableParams):
    name: str = param(("Stored table", "저장된 표"), widget="stored_table", min_length=1, max_length=200)
    mode: Literal["append", "upsert", "replace"] = param(
        ("How", "방법"),
        "append",
        choices={
            "append": ("Add the rows", "행 추가"),
            "upsert": ("Add or replace rows by key", "기준 열로 행 추가 또는 교체"),
            "replace": ("Replace the whole table", "표 전체 교체"),
        },
    )
    keys: list[str] = columns_param(("Key", "기준 열"), [], show_if={"mode": ["upsert"]})


class Outputs(NodeOutputs):
    row_count: int
    added: int
    replaced: int


def effect(params: RawParams) -> Effect:
    return Effect.IDEMPOTENT if params.get("mode") in ("upsert", "replace") else Effect.UNSAFE


@node(
    "table.store",
    title=("Save to stored table", "저장된 표에 쓰기"),
    ko="실행이 끝나도 남는 표에 행을 추가하거나 교체합니다.",
    icon="database-plus",
    keywords=("upsert", "append", "remember", "seen", "history", "persist", "저장", "누적", "기록"),
    summary=("table", "name", "mode"),
    effect=effect,
    **TRANSFORM | {"gives": None},
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Add or replace rows in a table that outlives the run. It is made when first written."""
    if params.mode == "upsert" and not params.keys:
        raise UserError("Choose the key's columns.", ko="기준 열을 고르세요.", field="keys")
    incoming = await input_table(ctx, params.table)
    async with _turns.setdefault((ctx.user_id, params.name), asyncio.Lock()):
        while True:
            old = await db(naming.open_in_run, ctx.user_id, ctx.run_id, "edit", StoredTable, params.name)
            before = old.row_count if old else 0
            if old and params.mode != "replace" and not incoming.row_count:
                return Outputs(row_count=before, added=0, replaced=0)
            async with session(ctx.files) as work:
                stored = await work.open(old.blob_id) if old and before and params.mode != "replace" else None
                table = await work.save(await work.run(_merged_sql, stored, await work.open(incoming), params))
            facts = table.model_dump(include={"columns", "row_count"})
            if await db(naming.replace, StoredTable, ctx.user_id, params.name, old, table.id, **facts):
                added = table.row_count - (before if stored else 0)
                replaced = before + incoming.row_count - table.row_count
                return Outputs(row_count=table.row_count, added=max(added, 0), replaced=replaced)


def _merged_sql(box: Sandbox, stored: Relation | None, incoming: Relation, params: Params) -> str:
    keys = [incoming.find(name, "keys") for name in params.keys if params.mode == "upsert"]
    if keys and (repeated := repeated_key(box, incoming, "a", [quote(name) for name in keys])):
        raise UserError(
            f"Several of the new rows have the key “{repeated}”. Remove duplicates first.",
            ko=f"새 행 중에 기준 값이 “{repeated}”인 행이 여러 개 있습니다. 먼저 중복을 제거하세요.",
            field="keys",
        )
    if not stored:
        return f"FROM {incoming.sql}"
    columns, made_text = aligned(box, {"stored": stored, "new": incoming})
    if made_text:
        raise UserError(
            f"Column “{made_text[0]}” has another type in the stored table. Change its type first.",
            ko=f"“{made_text[0]}” 열의 형식이 저장된 표와 다릅니다. 먼저 형식을 바꾸세요.",
            code="table.type_mismatch",
        )
    return _upserted_sql([stored, incoming], columns, keys) if keys else union_sql([stored, incoming], columns)


def _upserted_sql(tables: list[Relation], columns: list[Columns], keys: list[str]) -> str:
    """A new row takes the place of the first stored row with its key. The others follow the stored rows."""
    names = [name for name, _ in columns[0]]
    at = quote(unique_names([*names, "#"])[-1])
    old, new = (
        f"(SELECT {select_list(selected)}, {table.position} AS {at} FROM {table.numbered})"
        for table, selected in zip(tables, columns, strict=True)
    )
    same = " AND ".join(f"a.{quote(key)} IS NOT DISTINCT FROM b.{quote(key)}" for key in keys)
    places = f"SELECT {', '.join(map(quote, keys))}, min({at}) AS {at} FROM {old} a SEMI JOIN {new} b ON {same}"
    return (
        f"SELECT * EXCLUDE ({at}) FROM (SELECT a.* FROM {old} a ANTI JOIN {new} b ON {same} UNION ALL "
        f"SELECT b.* REPLACE (coalesce(a.{at}, b.{at} + {2**62}) AS {at}) FROM {new} b "
        f"LEFT JOIN ({places} GROUP BY ALL) a ON {same}) ORDER BY {at}"
    )
