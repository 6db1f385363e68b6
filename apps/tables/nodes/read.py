from apps.tables.reading.options import Read, ReadOptions
from apps.tables.reading.reader import read_file
from apps.tables.wiring import TABLE_NODE
from apps.workflows.sdk import Context, File, NodeParams, node, param


class _Source(NodeParams):
    file: File = param(("File", "파일"), widget="file")


class Params(ReadOptions, _Source):
    pass


@node(
    "table.read",
    title=("Read table", "표 읽기"),
    ko="CSV, Excel, JSON, Parquet 파일을 표로 읽습니다.",
    icon="file-spreadsheet",
    keywords=("csv", "excel", "xlsx", "spreadsheet", "import", "upload", "엑셀", "파일", "불러오기", "스프레드시트"),
    summary=("file",),
    **TABLE_NODE,
)
async def run(params: Params, ctx: Context) -> Read:
    """Read a CSV, Excel, JSON or Parquet file as a table."""
    result = await read_file(ctx.files, params.file, params)
    for note in result.reading.notes:
        ctx.log(note.message)
    return result
