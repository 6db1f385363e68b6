from typing import Any

from apps.common import exact_json
from apps.tables import data
from apps.tables.relation import find_name
from apps.tables.wiring import TRANSFORM, TableParams, columns_param, input_table
from apps.workflows.sdk import Context, NodeOutputs, node, param

MOST_ROWS = 10_000


class Params(TableParams):
    columns: list[str] = columns_param(
        ("A line for each of", "한 줄씩 쓸 열"),
        [],
        help=("In this order. Leave it empty for all columns.", "고른 순서대로 씁니다. 비워 두면 모든 열입니다."),
    )
    labels: bool = param(("Begin each line with its column's name", "줄 앞에 열 이름 쓰기"), False)
    top: int = param(("Rows in the short text", "짧은 글에 넣을 행 수"), 20, ge=1, advanced=True)


class Outputs(NodeOutputs):
    text: str = param(("All rows", "모든 행"))
    short: str = param(("The first rows and how many follow, for a chat", "채팅용: 앞쪽 행과 남은 행 수"))


@node(
    "table.to_text",
    title=("Table to text", "표를 글로"),
    ko="행마다 번호를 붙인 문단을 만들어 메일이나 채팅에 쓸 글로 바꿉니다.",
    icon="list-numbers",
    keywords=("digest", "newsletter", "message", "paragraphs", "요약문", "다이제스트", "본문", "메시지"),
    summary=("columns",),
    **TRANSFORM | {"gives": None},
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Write each row as a numbered paragraph, for a mail or a chat message."""
    table = await input_table(ctx, params.table)
    names = [find_name(name, (column.name for column in table.columns), "columns") for name in params.columns]
    rows = await data.rows(ctx.files, table, MOST_ROWS, names)
    paragraphs = [f"{number}. {_paragraph(row, params.labels)}" for number, row in enumerate(rows, 1)]
    rest = [f"… +{len(rows) - params.top:,}"] if len(rows) > params.top else []
    return Outputs(text="\n\n".join(paragraphs), short="\n\n".join(paragraphs[: params.top] + rest))


def _paragraph(row: dict[str, Any], labels: bool) -> str:
    texts = {name: value if isinstance(value, str) else exact_json.dumps(value) for name, value in row.items()}
    lines = ((name, " ".join(text.split())) for name, text in texts.items() if row[name] is not None)
    return "\n".join(f"{name}: {line}" if labels else line for name, line in lines if line)
