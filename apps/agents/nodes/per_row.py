from collections.abc import AsyncIterator
from decimal import Decimal
from typing import Any

from apps.agents.fields import check_fields, is_korean
from apps.agents.model import Model
from apps.agents.params import MODEL_NODE
from apps.agents.rows.asking import Asking, Row
from apps.agents.rows.earlier import earlier_answers
from apps.agents.rows.params import RowParams
from apps.agents.rows.scoring import Score, choose_sample, is_blank, score
from apps.common.db import db
from apps.tables import data
from apps.tables.relation import find_name
from apps.tables.wiring import input_table
from apps.workflows.models import Run
from apps.workflows.sdk import Context, NodeOutputs, Table, UserError, node

MAX_ROWS = 200_000


class Estimate(NodeOutputs):
    """For the whole table, from the rows that were answered. `cost` is null without a price."""

    rows: int
    tokens: int
    cost: Decimal | None
    known: int  # rows with a known answer


class Outputs(NodeOutputs):
    table: Table
    failed: Table
    scores: dict[str, Score]
    estimate: Estimate


@node(
    "llm.per_row",
    title=("Model per row", "행마다 모델 실행"),
    ko="모델이 표의 각 행을 읽고 새 열을 채웁니다. 실패한 행은 “failed”로 나옵니다.",
    icon="table-spark",
    keywords=("llm", "ai", "classify", "label", "enrich", "sentiment", "batch", "분류", "감정", "라벨", "일괄"),
    summary=("instructions",),
    takes="table",
    gives="table",
    reads_inputs=True,
    batch=True,
    check=check_fields,
    **MODEL_NODE,
)
async def run(params: RowParams, ctx: Context) -> Outputs:
    """Have a model read each row of a table and fill in new columns. Rows that fail go to “failed”."""
    table = await input_table(ctx, params.table)
    if table.row_count > MAX_ROWS:
        raise UserError(
            f"The table has {table.row_count:,} rows, and the limit is {MAX_ROWS:,}. Filter or split it first.",
            ko=f"표에 {table.row_count:,}행이 있습니다. 최대 {MAX_ROWS:,}행이므로 먼저 거르거나 나누세요.",
        )
    shown, known_columns = columns_of(params, table)
    known = await known_answers(ctx, table, known_columns)
    sampling = params.sample and await db(Run.objects.filter(id=ctx.run_id, trigger="editor").exists)
    sample = choose_sample(table.row_count, params.sample, list(known)) if sampling else None
    model, earlier = (
        await Model.open(params, ctx),
        await db(earlier_answers, ctx, table.row_count) if params.reuse else {},
    )
    asking = Asking(params, model, ctx, table.row_count if sample is None else len(sample), earlier)
    await asking.run((i, row) async for i, row in numbered(ctx, table, shown) if sample is None or i in sample)

    questions = [asking.questions.get(index, "") for index in range(table.row_count)]
    values = [asking.answers.get(question, {}).get("values") for question in questions]
    korean = is_korean(params.instructions)
    reasons = {
        question: {"error": error.ko if korean else error.message} for question, error in asking.failures.items()
    }
    errors = [reasons.get(question) for question in questions]
    if failed := sum(map(bool, errors)):
        english = f"{failed:,} of {asking.total:,} rows failed. They are in “failed”."
        ctx.log(f"{asking.total:,}행 중 {failed:,}행이 실패했습니다. “failed”에 있습니다." if korean else english)
    return Outputs(
        table=await data.add_columns(ctx.files, table, values, [field.name for field in params.fields]),
        failed=await data.add_columns(ctx.files, table, errors, ["error"]),
        scores={
            name: score(
                [
                    (i, (values[i] or {}).get(name), row[column])
                    for i, row in known.items()
                    if questions[i] and not is_blank(row[column])
                ]
            )
            for name, column in known_columns.items()
        },
        estimate=estimate(asking, table.row_count, len(known)),
    )


def columns_of(params: RowParams, table: Table) -> tuple[list[str], dict[str, str]]:
    """The columns that the model sees, and those with known answers by field, which it must not see."""
    names = [column.name for column in table.columns]
    known = {f.name: find_name(f.known, names, f"fields.{i}.known") for i, f in enumerate(params.fields) if f.known}
    for index, field in enumerate(params.fields):
        if field.name.lower() in map(str.lower, names):
            raise UserError(
                f"The table already has a column “{field.name}”. Give the new one another name.",
                ko=f"표에 이미 “{field.name}” 열이 있습니다. 새 열의 이름을 바꾸세요.",
                field=f"fields.{index}.name",
            )
    chosen = [find_name(name, names, "columns") for name in params.columns] or names
    if shown := [name for name in dict.fromkeys(chosen) if name not in known.values()]:
        return shown, known
    raise UserError(
        "The model would see nothing but the known answers. Choose other columns.",
        ko="모델에 보낼 열이 정답 열뿐입니다. 다른 열을 고르세요.",
        field="columns",
    )


async def numbered(ctx: Context, table: Table, columns: list[str]) -> AsyncIterator[tuple[int, Row]]:
    index = 0
    async for batch in data.batches(ctx.files, table, columns=columns):
        for row in batch:
            yield index, row
            index += 1


async def known_answers(ctx: Context, table: Table, columns: dict[str, str]) -> dict[int, dict[str, Any]]:
    if not columns:
        return {}
    rows = numbered(ctx, table, list(set(columns.values())))
    return {index: row async for index, row in rows if not all(map(is_blank, row.values()))}


def estimate(asking: Asking, row_count: int, known: int) -> Estimate:
    distinct = len(asking.answers) + len(asking.failures)
    scale = distinct * row_count / (asking.total * len(asking.answers)) if asking.answers else 0
    read, written = (
        round(scale * sum(answer["tokens"][side] for answer in asking.answers.values())) for side in (0, 1)
    )
    return Estimate(rows=row_count, tokens=read + written, cost=asking.model.cost(read, written), known=known)
