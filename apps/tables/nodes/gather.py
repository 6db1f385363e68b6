from collections.abc import Mapping
from typing import Any

from apps.tables import data
from apps.tables.reading.json_files import flatten
from apps.tables.wiring import TABLE_NODE
from apps.workflows.sdk import Context, NodeOutputs, NodeParams, Table, UserError, node, param
from apps.workflows.sdk.handles import is_table

MOST_ITEMS = 100_000
NAMED_GAPS = 5
HOLDERS = ("table", "items", "results", "result", "data", "body")  # the outputs that hold items, likeliest first


class Column(NodeParams):
    name: str = param(("Column", "열"), min_length=1)
    fields: list[str] = param(("Also called", "다른 이름"), [])


class Params(NodeParams):
    columns: list[Column] = param(
        ("Columns", "열"),
        [
            Column(name="title", fields=["name"]),
            Column(name="link", fields=["url"]),
            Column(name="text", fields=["summary", "description"]),
        ],
        min_length=1,
        help=(
            "Each takes the item's field of that name, or the first of its other names that the item has.",
            "항목에서 같은 이름의 필드를 가져오고, 없으면 다른 이름을 차례로 찾습니다.",
        ),
    )
    source_column: str = param(("Column that tells where each row is from", "행의 출처를 적을 열"), "source")


class Outputs(NodeOutputs):
    table: Table
    gaps: str = param(("The sources that failed, one a line", "실패한 출처(한 줄에 하나)"))


@node(
    "table.gather",
    title=("Gather items", "항목 모으기"),
    ko="연결된 반복, API, 피드, 브라우저의 항목을 표 하나로 모으고 실패한 출처를 알려 줍니다.",
    icon="stack-push",
    keywords=("collect", "combine", "sources", "flatten", "loop results", "수집", "취합", "출처", "반복 결과"),
    reads_inputs=True,
    **TABLE_NODE,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Put the items of the loops, APIs, feeds and browser pages wired in into one table, and name those that failed."""
    rows, gaps = list[dict[str, Any]](), []
    for source, outputs in {source: outputs for _, source, outputs in ctx.inputs}.items():
        title = ctx.title_of(source)
        if "error" in outputs:
            gaps.append(f"⚠ {title}")
            continue
        if isinstance(failed := outputs.get("failed"), list) and failed:
            gaps.append(f"⚠ {title}: {_names(failed)}")
        held = next((outputs[name] for name in HOLDERS if outputs.get(name) is not None), None)
        origin = {params.source_column: title} if params.source_column else {}
        items = await _items(ctx, held, title)
        added = [_row(item, params.columns, title) | origin for item in items]
        empty = [column.name for column in params.columns if all(row[column.name] is None for row in added)]
        if added and empty:
            ctx.log(f"“{title}” gave no {', '.join(empty)}. Its items have: {', '.join(list(flatten(items[0]))[:20])}.")
        rows += added
        if len(rows) > MOST_ITEMS:
            raise UserError(
                f"At most {MOST_ITEMS:,} items can be gathered. Use Append tables for more.",
                ko=f"항목은 {MOST_ITEMS:,}개까지 모을 수 있습니다. 더 많으면 “표 이어 붙이기”를 쓰세요.",
            )
    names = [*(column.name for column in params.columns), *filter(None, [params.source_column])]
    return Outputs(table=await data.from_rows(ctx.files, rows, names), gaps="\n".join(gaps))


async def _items(ctx: Context, value: Any, title: str) -> list[dict[str, Any]]:
    if is_table(value):
        return await data.rows(ctx.files, value["id"], MOST_ITEMS)
    if isinstance(value, dict):
        return [value]
    if isinstance(value, list):
        return [item for part in value for item in await _items(ctx, part, title)]
    raise UserError(
        f"“{title}” gives no list of items. Parse a text first; in a loop, choose the items under “Collect”.",
        ko=f"“{title}”에 항목 목록이 없습니다. 텍스트는 먼저 읽어 들이고, 반복이라면 “모을 값”에서 항목을 고르세요.",
        code="table.no_items",
    )


def _row(item: dict[str, Any], columns: list[Column], title: str) -> dict[str, Any]:
    flat = flatten(item)
    found = {column.name: [flat[name] for name in (column.name, *column.fields) if name in flat] for column in columns}
    if not any(found.values()):
        there = ", ".join(list(flat)[:20])
        raise UserError(
            f"The items of “{title}” have none of these columns. Add their names under “Also called”: {there}.",
            ko=f"“{title}”의 항목에는 이 열들이 없습니다. “다른 이름”에 필드 이름을 추가하세요: {there}.",
            code="table.no_fields",
            field="columns",
        )
    return {name: next((one for one in values if one not in (None, "")), None) for name, values in found.items()}


def _names(failed: list[Mapping[str, Any]]) -> str:
    """A loop's failed items, each by its first field."""
    items = [one["item"] for one in failed[:NAMED_GAPS]]
    names = ", ".join(str(next(iter(item.values()), "") if isinstance(item, dict) else item)[:60] for item in items)
    return names + (f" +{len(failed) - NAMED_GAPS}" if len(failed) > NAMED_GAPS else "")
