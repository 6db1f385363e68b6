"""TableData's parameters, declared once for its node and its MCP tools."""

from typing import Any, Literal

from apps.tables.reading.options import ReadOptions
from apps.workflows.sdk import Interpolated, NodeParams, param

MAX_ROWS = 100

Action = Literal["load", "save", "list", "describe", "query", "page"]


def _for(*actions: Action) -> dict[str, tuple[str, ...]]:
    return {"action": actions}


class Params(NodeParams):
    action: Action = param(
        ("Action", "동작"),
        "query",
        choices={
            "load": ("Load a file or table", "파일·표 불러오기"),
            "save": ("Save rows as a table", "행을 표로 저장"),
            "list": ("List the tables", "표 목록 보기"),
            "describe": ("Describe a table", "표 구조 보기"),
            "query": ("Query with SQL", "SQL로 조회"),
            "page": ("Read a page of rows", "한 페이지 읽기"),
        },
        embed="off",
    )
    source: Any = param(
        ("File or table", "파일 또는 표"),
        None,
        help=("An uploaded file or a table, or its id.", "업로드한 파일이나 표, 또는 그 ID입니다."),
        widget="file",
        show_if=_for("load"),
    )
    rows: list[dict[str, Any]] | None = param(
        ("Rows", "행"), None, help=("A list of objects.", "객체의 목록입니다."), widget="json", show_if=_for("save")
    )
    query: Interpolated | None = param(
        ("SQL", "SQL"),
        None,
        help=("One DuckDB SELECT over the tables of this storage.", "이 저장소의 표에 대한 DuckDB SELECT 문입니다."),
        widget="sql",
        show_if=_for("query"),
    )
    name: str = param(
        ("Table name", "표 이름"),
        "",
        help=(
            "Letters, digits and _. A new table, or a query's result, replaces any table of this name.",
            "문자, 숫자, _만 씁니다. 새 표나 쿼리 결과는 같은 이름의 표를 대체합니다.",
        ),
        widget="text",
        show_if=_for("load", "save", "describe", "query", "page"),
        max_length=64,
    )
    cursor: str | None = param(
        ("Cursor", "커서"),
        None,
        help=("The `next` of the page before.", "앞 페이지의 `next` 값입니다."),
        widget="text",
        show_if=_for("page"),
    )
    max_rows: int = param(
        ("Rows per page", "페이지당 행 수"),
        50,
        help=(
            f"At most {MAX_ROWS}. Only the size of a page: the table keeps all its rows.",
            f"최대 {MAX_ROWS}행입니다. 페이지 크기일 뿐이며 표의 행은 모두 유지됩니다.",
        ),
        show_if=_for("query", "page"),
        ge=1,
    )
    reading: ReadOptions | None = param(
        ("How to read the file", "파일 읽기 설정"), None, show_if=_for("load"), advanced=True
    )
    temp_storage_id: str = param(
        ("Storage", "저장소"),
        "",
        help=(
            "By default the conversation's, or else the run's.",
            "기본값은 대화별, 대화가 없으면 실행별 저장소입니다.",
        ),
        widget="text",
        advanced=True,
        max_length=200,
        pattern=r"^[^\x00]*$",
    )
