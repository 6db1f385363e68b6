import re

from apps.tables.querying import query
from apps.tables.wiring import TABLE_NODE, TableOutput
from apps.workflows.sdk import Context, Interpolated, NodeParams, node, param
from apps.workflows.sdk.handles import is_table
from apps.workflows.sdk.spec import RawParams


class Params(NodeParams):
    query: Interpolated = param(
        ("Query", "쿼리"),
        widget="sql",
        help=(
            "One SELECT. An earlier node's table goes by that node's id. Put column names in \"double quotes\".",
            'SELECT 문 하나. 앞 노드의 표는 그 노드의 ID로 부릅니다. 열 이름은 "큰따옴표"로 감싸세요.',
        ),
    )


def words(params: RawParams) -> set[str]:
    text = str(params.get("query", ""))
    found = {*re.findall(r"\w+", text), *re.findall(r'"([^"]+)"', text)}
    return found | {word.lower() for word in found}


@node(
    "table.sql",
    title=("SQL", "SQL"),
    ko="앞 노드의 표에 SQL 쿼리를 실행합니다.",
    icon="sql",
    keywords=("query", "select", "duckdb", "쿼리", "조회"),
    summary=("query",),
    reads=words,
    **TABLE_NODE,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Query the tables of earlier nodes with SQL."""
    tables = {name: outputs["table"]["id"] for name, outputs in ctx.upstream.items() if is_table(outputs.get("table"))}
    return TableOutput(table=await query(ctx.files, params.query, tables))
