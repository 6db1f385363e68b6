import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from apps.common import exact_json
from apps.common.db import db
from apps.search import documents, retrieval
from apps.search.documents import NewDocument, Status, in_batches
from apps.search.ingestion.waiting import until_settled
from apps.search.models import Document
from apps.tables import data
from apps.tables.wiring import TableValue, column_param, columns_param, input_table
from apps.workflows.sdk import Context, Effect, File, NodeOutputs, NodeParams, UserError, node, param

MAX_ROWS = 200_000
_TABLE = {"source": ["table"]}


class Params(NodeParams):
    collection: str = param(("Collection", "컬렉션"), widget="collection", min_length=1)
    source: Literal["file", "text", "table"] = param(
        ("Add", "추가할 내용"),
        "file",
        choices={"file": ("A file", "파일"), "text": ("Text", "텍스트"), "table": ("A table's rows", "표의 행")},
    )
    file: File | str | None = param(("File", "파일"), None, widget="file", show_if={"source": ["file"]})
    text: str = param(("Text", "텍스트"), "", widget="textarea", show_if={"source": ["text"]})
    table: TableValue = param(("Table", "표"), None, widget="expression", advanced=True, show_if=_TABLE)
    columns: list[str] = columns_param(
        ("Columns to search", "검색할 열"), [], show_if=_TABLE, help=("All, if empty.", "비워 두면 모든 열을 씁니다.")
    )
    metadata_columns: list[str] = columns_param(("Columns to filter by", "필터에 쓸 열"), [], show_if=_TABLE)
    name_column: str = column_param(
        ("Column that names each row", "행의 이름이 되는 열"),
        "",
        show_if=_TABLE,
        help=(
            "Each row is then a document of its own. If empty, the table is one document.",
            "지정하면 행마다 문서가 됩니다. 비워 두면 표 전체가 문서 하나입니다.",
        ),
    )
    name: str = param(
        ("Document name", "문서 이름"),
        "",
        help=(
            "It replaces the document of this name. A file's own name is the default.",
            "같은 이름의 문서를 교체합니다. 파일은 파일 이름이 기본값입니다.",
        ),
    )
    metadata: dict[str, Any] = param(("Metadata", "메타데이터"), {}, widget="key_value", advanced=True)


class Outputs(NodeOutputs):
    documents: int
    passages: int


@node(
    "search.index",
    title=("Add to collection", "컬렉션에 추가"),
    ko="파일, 텍스트 또는 표의 행을 컬렉션에 넣고 검색할 수 있을 때까지 기다립니다. 같은 이름의 문서는 교체합니다.",
    category="search",
    icon="file-plus",
    keywords=("index", "ingest", "embed", "RAG", "색인", "임베딩", "문서"),
    summary=("collection", "name"),
    effect=Effect.IDEMPOTENT,
    reads_inputs=True,
    timeout=6 * 3600,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Put a file, text or a table's rows into a collection, and wait until they can be searched. A document of the
    same name is replaced.
    """
    collection = await db(retrieval.collection_named, ctx.user_id, params.collection, "edit")
    ids = await db(documents.add, collection.id, await _documents(params, ctx))
    await until_settled(collection.id, ids, ctx.progress)
    return await db(_outcome, ids)


async def _documents(params: Params, ctx: Context) -> list[NewDocument]:
    if params.source == "text":
        return [NewDocument(params.name, source={"text": params.text}, metadata=params.metadata)]
    if params.source == "file":
        if not params.file:
            raise UserError("Choose the file to add.", ko="추가할 파일을 고르세요.", field="file")
        file_id = params.file if isinstance(params.file, str) else params.file.id
        return [await documents.from_file(ctx.files, file_id, params.name, params.metadata)]
    table = await input_table(ctx, params.table)
    known = [column.name for column in table.columns]
    for name in (*params.columns, *params.metadata_columns, *filter(None, [params.name_column])):
        if name not in known:
            raise UserError(
                f"The table has no column “{name}”. It has: {', '.join(known)}.",
                ko=f"표에 “{name}” 열이 없습니다. 있는 열: {', '.join(known)}.",
                field="columns",
            )
    return await asyncio.to_thread(_from_rows, params, await data.rows(ctx.files, table, MAX_ROWS), known)


def _from_rows(params: Params, rows: Sequence[Mapping[str, Any]], known: Sequence[str]) -> list[NewDocument]:
    passages = [
        {
            "text": _row_text(row, params.columns or known),
            "metadata": {key: row[key] for key in params.metadata_columns},
        }
        for row in rows
    ]
    if not params.name_column:
        return [NewDocument(params.name, source={"rows": passages}, metadata=params.metadata)]
    return [
        NewDocument(_shown(row[params.name_column]), source={"rows": [passage]}, metadata=params.metadata)
        for row, passage in zip(rows, passages, strict=True)
    ]


def _shown(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else exact_json.dumps(value)


def _row_text(row: Mapping[str, Any], columns: Sequence[str]) -> str:
    if len(columns) == 1:
        return _shown(row[columns[0]])
    return "\n".join(f"{column}: {text}" for column in columns if (text := _shown(row[column])))


def _outcome(ids: Sequence[str]) -> Outputs:
    rows = [row for some in in_batches(ids) for row in Document.objects.filter(id__in=some).defer("source")]
    if failed := next((row for row in rows if row.status == Status.FAILED), None):
        error = failed.error
        raise UserError(
            f"{failed.name}: {error['message']}", ko=f"{failed.name}: {error['message_ko']}", code=error["code"]
        )
    ready = [row for row in rows if row.status == Status.READY]
    return Outputs(documents=len(ready), passages=sum(row.passages for row in ready))
