from apps.connections.breakers import protected
from apps.connections.opening import open_connection
from apps.tables.binding import bind
from apps.tables.connection_kinds import Postgres
from apps.tables.postgres import spool, typed_table
from apps.tables.session import session
from apps.tables.wiring import TABLE_NODE, TableOutput
from apps.workflows.sdk import (
    Context,
    Effect,
    Interpolated,
    NodeParams,
    node,
    param,
)


class Params(NodeParams):
    connection: str = param(("Connection", "연결"), widget="connection", options={"kinds": ["postgres"]}, min_length=1)
    query: Interpolated = param(
        ("Query", "쿼리"),
        widget="sql",
        help=(
            "One SELECT, run read-only. Expressions are sent as parameters.",
            "SELECT 문 하나를 읽기 전용으로 실행합니다. 표현식은 매개변수로 전달됩니다.",
        ),
    )


@node(
    "database.query",
    title=("Query database", "데이터베이스 조회"),
    ko="PostgreSQL 데이터베이스를 조회해 표로 가져옵니다.",
    icon="database",
    keywords=("postgres", "postgresql", "sql", "db", "select", "디비", "쿼리"),
    summary=("connection", "query"),
    effect=Effect.READ,
    remote=True,
    **TABLE_NODE,
)
async def run(params: Params, ctx: Context) -> TableOutput:
    """Query a PostgreSQL database, and get the result as a table."""
    connection = await open_connection(ctx, params.connection, Postgres)
    statement, values = bind(params.query)
    with ctx.files.scratch() as folder:
        async with protected(connection.dependency):
            types = await spool(connection, statement, values, folder / "rows.csv", ctx.progress)
        async with session(ctx.files) as work:
            return TableOutput(table=await work.store(await work.run(typed_table, folder / "rows.csv", types)))
