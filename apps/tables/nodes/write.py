import re
from typing import Literal

from apps.tables.session import session
from apps.tables.wiring import TRANSFORM, TableParams, input_table, wired_tables
from apps.tables.writing.export import export
from apps.tables.writing.workbook_charts import is_chart
from apps.workflows.sdk import Context, File, NodeOutputs, Table, node, param


class Params(TableParams):
    name: str = param(("File name", "파일 이름"), "table", min_length=1, max_length=200)
    format: Literal["auto", "xlsx", "csv", "parquet"] = param(
        ("Format", "형식"),
        "auto",
        choices={
            "auto": ("As the name ends, or else Excel", "파일 이름의 확장자대로 (없으면 Excel)"),
            "xlsx": ("Excel (xlsx)", "Excel (xlsx)"),
            "csv": ("CSV", "CSV"),
            "parquet": ("Parquet", "Parquet"),
        },
    )
    encoding: Literal["utf-8-sig", "utf-8", "cp949"] = param(
        ("Encoding", "인코딩"),
        "utf-8-sig",
        choices={
            "utf-8-sig": ("UTF-8 for Excel (with BOM)", "Excel용 UTF-8 (BOM 포함)"),
            "utf-8": ("UTF-8", "UTF-8"),
            "cp949": ("CP949 (Korean Windows)", "CP949 (한글 Windows)"),
        },
        show_if={"format": ["auto", "csv"]},
        advanced=True,
    )
    sheets: dict[str, Table] = param(
        ("Sheets", "시트"),
        {},
        widget="key_value",
        advanced=True,
        show_if={"format": ["auto", "xlsx"]},
        help=(
            "Names and tables. Leave it empty for one sheet for each table wired in.",
            "시트 이름과 표. 비워 두면 연결된 표마다 시트를 하나씩 만듭니다.",
        ),
    )


class Outputs(NodeOutputs):
    file: File


@node(
    "table.write",
    title=("Write file", "파일로 저장"),
    ko="표를 Excel, CSV, Parquet 파일로 저장합니다. 연결된 차트는 Excel 파일에 함께 들어갑니다.",
    icon="file-export",
    keywords=("export", "save", "download", "excel", "xlsx", "csv", "엑셀", "내보내기", "다운로드"),
    summary=("name", "format"),
    **TRANSFORM | {"gives": None},
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Save a table as an Excel, CSV or Parquet file. A workbook also gets each chart that is wired in."""
    stem, ending = re.fullmatch(r"(?is)(.*?)(?:\.(xlsx|csv|parquet))?", params.name).groups()  # type: ignore[union-attr]
    chosen = (ending or "xlsx").lower() if params.format == "auto" else params.format
    # A chart passes its table on, so the same one may come by two wires.
    wired = {table.id: (source, table) for source, table in wired_tables(ctx).items()}
    tables = params.sheets or (dict(wired.values()) if params.table is None else {})
    charts = [outputs["chart"] for _, _, outputs in ctx.inputs if is_chart(outputs.get("chart"))]
    if chosen != "xlsx" or (len(tables) < 2 and not params.sheets):
        tables = {stem: await input_table(ctx, params.table)}
    async with session(ctx.files) as work:
        sources = {name: await work.open(table) for name, table in tables.items()}
        return Outputs(file=await export(work, sources, stem, chosen, params.encoding, charts))
