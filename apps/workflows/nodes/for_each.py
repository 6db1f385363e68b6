import asyncio
from collections import deque
from collections.abc import Mapping
from typing import Any, Literal

from apps.workflows.sdk import (
    Context,
    Deferred,
    NodeOutputs,
    NodeParams,
    Routed,
    Table,
    TableAccess,
    UserError,
    XgenError,
    node,
    param,
    provided,
)

MAX_ITEMS = 100_000


class Params(NodeParams):
    items: list[Any] | Table = param(
        ("Items", "항목"), help=("A list or a table.", "목록 또는 표"), widget="expression"
    )
    collect: Deferred | None = param(
        ("Collect", "모을 값"),
        None,
        help=("What to keep from each round.", "반복할 때마다 남길 값입니다."),
        widget="expression",
    )
    concurrency: int = param(("At once", "동시 처리 수"), 4, ge=1, le=200)
    on_item_error: Literal["stop", "continue"] = param(
        ("If an item fails", "항목이 실패하면"),
        "stop",
        help=("Wiring the failed port also goes on.", "실패 포트를 연결해도 계속 진행합니다."),
        choices={"stop": ("Fail the loop", "반복을 실패로 끝냄"), "continue": ("Go on with the rest", "나머지를 계속")},
    )


class Outputs(NodeOutputs):
    results: list[Any]
    failed: list[dict[str, Any]]


def first_round(values: Mapping[str, Any]) -> dict[str, Any]:
    match values.get("items"):
        case {"kind": "table", "rows": [item, *_], "row_count": count}:
            return {"item": item, "index": 0, "count": count}
        case [item, *_] as items:
            return {"item": item, "index": 0, "count": len(items)}
    return {"item": None, "index": 0, "count": 0}


@node(
    "for_each",
    title=("For each", "항목마다 반복"),
    ko="목록의 항목이나 표의 행마다 안쪽 노드를 실행하고, 결과를 순서대로 모읍니다.",
    category="flow",
    icon="repeat",
    keywords=("loop", "iterate", "each row", "map", "batch", "반복", "루프", "행마다"),
    summary=("items",),
    outputs=Outputs,
    ports=("out", "failed"),
    port_titles={"out": ("Done", "완료"), "failed": ("Failed items", "실패한 항목")},
    first_round=first_round,
    batch=True,
)
async def run(params: Params, ctx: Context) -> Routed:
    """Run the nodes inside it for each item of a list or row of a table, and collect the results in order."""
    items = params.items
    if isinstance(items, Table):
        items = await provided(TableAccess).rows(ctx.files, items, MAX_ITEMS)
    if len(items) > MAX_ITEMS:
        message, ko = f"A loop takes at most {MAX_ITEMS:,} items.", f"반복은 {MAX_ITEMS:,}개 항목까지입니다."
        raise UserError(message, ko=ko, field="items")
    goes_on = params.on_item_error == "continue" or ctx.is_wired("failed")
    results: dict[int, Any] = {}
    failed: dict[int, dict[str, Any]] = {}
    remaining = deque(enumerate(items))

    async def work(count: int) -> None:
        while remaining:
            index, item = remaining.popleft()
            try:
                [results[index]] = await ctx.run_body(
                    index, {"item": item, "index": index, "count": count}, params.collect
                )
            except XgenError as error:
                if not goes_on or ctx.is_fatal(error):
                    remaining.clear()
                    raise
                failed[index] = {"index": index, "item": item, "error": error.as_dict()}
            ctx.progress(len(results) + len(failed), count)

    ctx.progress(0, len(items))
    async with asyncio.TaskGroup() as tasks:
        for _ in range(min(params.concurrency, len(items))):
            tasks.create_task(work(len(items)))
    outputs = Outputs(results=[results[i] for i in sorted(results)], failed=[failed[i] for i in sorted(failed)])
    return Routed(outputs, ["out", "failed"] if failed else ["out"])
