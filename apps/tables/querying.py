"""A user's SQL: one read-only statement over the tables it is given."""

import re
from collections.abc import Mapping

from apps.common.errors import UserError
from apps.tables import parquet
from apps.tables.binding import bind
from apps.tables.exact_sql import exact_sql
from apps.tables.relation import Relation, kind_of, quote, scale_of
from apps.tables.sandbox import Sandbox
from apps.tables.session import session
from apps.workflows.sdk import Files, Interpolated, Table


async def query(files: Files, sql: str | Interpolated, tables: Mapping[str, Table | str]) -> Table:
    """Run the statement. `tables` holds handles or ids, under the names by which it refers to them."""
    named = dict(tables)

    def name_table(table_id: str) -> str:
        named[name := f"table {len(named) + 1}"] = table_id
        return quote(name)

    statement, values = bind(Interpolated((sql,)) if isinstance(sql, str) else sql, name_table)
    async with session(files) as work:
        # Even a SELECT can change an instance, as by turning on its log, so nobody gets this one afterwards.
        work.reusable = False
        views = {name: await work.open(table) for name, table in named.items()}
        try:
            await work.run(_prepare, statement, views)
            exact = await work.run(exact_sql, statement, values)
            return await work.store(await work.run(parquet.write, exact, values))
        except UserError as error:
            raise _with_advice(error, views) from error


def _prepare(box: Sandbox, statement: str, views: Mapping[str, Relation]) -> None:
    # A PIVOT is parsed as MULTI. So are other things, but those do not parse as the subquery that it becomes.
    if box.statement_types(statement) not in (["SELECT"], ["MULTI"]):
        raise UserError(
            "Write exactly one SELECT statement. A query cannot change anything.",
            ko="SELECT 문을 하나만 쓰세요. 쿼리로는 아무것도 바꿀 수 없습니다.",
            code="table.not_a_select",
        )
    for name, table in views.items():
        columns = ", ".join(_roomy(column, sql_type) for column, sql_type in table.types.items())
        box.execute(f"CREATE TEMP VIEW {quote(name)} AS SELECT {columns} FROM {table.sql}")


def _roomy(column: str, sql_type: str) -> str:
    """A product of 18-digit decimals stays within 18 digits, which an amount times a rate overflows."""
    if kind_of(sql_type) == "decimal" and sql_type.startswith("DECIMAL(18,"):
        return f"CAST({quote(column)} AS DECIMAL(19,{scale_of(sql_type)})) AS {quote(column)}"
    return quote(column)


def _with_advice(error: UserError, views: Mapping[str, Relation]) -> UserError:
    message, ko = error.message, error.ko
    if missing := re.search(r'Table with name "?(.+?)"? does not exist', message):
        known = ", ".join(views)
        message = f"There is no table “{missing[1]}”. Use the id of an earlier node that makes a table."
        ko = f"“{missing[1]}” 표가 없습니다. 표를 만드는 앞 노드의 ID를 쓰세요."
        if known:
            message, ko = f"{message} This query has: {known}.", f"{ko} 이 쿼리가 쓰는 표: {known}."
    elif summed := re.search(r"'(sum|avg|mean|median)\(VARCHAR\)'", message):
        message = f"{summed[1]}() was given a text column. Change its type to a number first."
        ko = f"{summed[1]}()에 텍스트 열을 넣었습니다. 먼저 열의 형식을 숫자로 바꾸세요."
    elif re.search(r"""decimal_division: division by zero|"-?(inf|nan)" to DECIMAL""", message):
        message = "The query divides by zero. To leave such rows empty, write a / nullif(b, 0)."
        ko = "0으로 나누는 행이 있습니다. 그런 행을 비워 두려면 a / nullif(b, 0)처럼 쓰세요."
    elif re.search(r"Overflow in \w+ of DECIMAL|Needed scale", message):
        message = "A result needs more than 38 digits. Use round() on a quotient before multiplying by it."
        ko = "결과가 38자리를 넘습니다. 나눗셈의 결과는 round()로 줄인 뒤에 곱하세요."
    return UserError(message, ko=ko, code=error.code, field="query")
