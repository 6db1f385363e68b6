"""What the table nodes share: their declaration, and the table that is wired into them."""

from collections.abc import Callable, Mapping
from typing import Any

from apps.tables import data
from apps.tables.relation import Relation
from apps.tables.sandbox import Sandbox
from apps.tables.session import session
from apps.workflows.sdk import Context, NodeOutputs, NodeParams, Table, Text, UserError, param
from apps.workflows.sdk.handles import is_table

TABLE_NODE: dict[str, Any] = {"category": "tables", "gives": "table", "timeout": 900}
TRANSFORM: dict[str, Any] = {**TABLE_NODE, "takes": "table", "reads_inputs": True}

TableValue = Table | list[dict[str, Any]] | None


class TableOutput(NodeOutputs):
    table: Table


def table_param(title: Text = ("Table", "표")) -> Any:
    return param(
        title,
        None,
        widget="expression",
        advanced=True,
        help=("Leave it empty to use the table wired into this node.", "비워 두면 이 노드에 연결된 표를 씁니다."),
    )


def column_param(title: Text, *default: Any, source: str = "table", **more: Any) -> Any:
    return param(title, *default, widget="column", options={"from": source}, **more)


def columns_param(title: Text, *default: Any, source: str = "table", **more: Any) -> Any:
    return param(title, *default, widget="columns", options={"from": source}, **more)


class TableParams(NodeParams):
    table: TableValue = table_param()


def wired_tables(ctx: Context, port: str | None = None) -> dict[str, Table]:
    """The tables on the incoming edges, by the id of the node that each comes from."""
    return {
        source: table
        for to_port, source, outputs in ctx.inputs
        if port in (None, to_port) and (table := _table_among(outputs))
    }


def _table_among(outputs: Mapping[str, Any]) -> Table | None:
    found = next(filter(is_table, [outputs.get("table"), *outputs.values()]), None)
    return Table.model_validate(found) if found else None


async def transform(ctx: Context, params: TableParams, make_sql: Callable[[Sandbox, Relation], str]) -> TableOutput:
    """Store the result of a query over the node's table. `make_sql` runs on a thread, and may look at the data."""
    table = await input_table(ctx, params.table)
    async with session(ctx.files) as work:
        return TableOutput(table=await work.save(await work.run(make_sql, await work.open(table))))


async def input_table(ctx: Context, given: TableValue, port: str | None = None) -> Table:
    """The table that the author named, or else the one that is wired in."""
    if given is not None:
        return given if isinstance(given, Table) else await data.from_rows(ctx.files, given)
    wired = wired_tables(ctx, port)
    if len({table.id for table in wired.values()}) == 1:
        return next(iter(wired.values()))
    field = port or "table"
    if wired:
        example = f"{{{{ {next(iter(wired))}.table }}}}"
        raise UserError(
            f"Several tables are wired in ({', '.join(wired)}). Name one in “{field}”, such as {example}.",
            ko=f"표가 여러 개 연결되어 있습니다({', '.join(wired)}). “{field}”에 {example}처럼 하나를 지정하세요.",
            code="table.several_inputs",
            field=field,
        )
    raise UserError(
        f"No table is wired into this node. Connect one, or name one in “{field}”.",
        ko=f"이 노드에 연결된 표가 없습니다. 표를 연결하거나 “{field}”에 지정하세요.",
        code="table.no_input",
        field=field,
    )
