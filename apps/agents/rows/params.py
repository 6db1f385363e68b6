from apps.agents.fields import AnswerField
from apps.agents.params import ModelParams
from apps.tables.wiring import TableValue, column_param, columns_param, table_param
from apps.workflows.sdk import param


class NewColumn(AnswerField):
    known: str = column_param(
        ("Known answers, to score it", "채점용 정답 열"),
        "",
        help=("A column that holds the right answer in some rows.", "일부 행에 정답이 들어 있는 열입니다."),
    )


class RowParams(ModelParams):
    instructions: str = param(
        ("What to do with each row", "각 행에 할 일"),
        widget="textarea",
        min_length=1,
        help=("The model sees this, and one row at a time.", "모델은 이 지침과 함께 한 번에 한 행씩 봅니다."),
    )
    columns: list[str] = columns_param(
        ("Columns that the model sees", "모델에 보낼 열"),
        [],
        help=(
            "Empty for all. Rows that are the same in them are paid for once.",
            "비우면 모든 열입니다. 값이 같은 행은 한 번만 호출합니다.",
        ),
    )
    fields: list[NewColumn] = param(("New columns", "새 열"), min_length=1)
    reuse: bool = param(
        ("Reuse answers from earlier runs", "이전 실행의 답변 재사용"),
        True,
        help=(
            "A row is not paid for again while it, the model and the instructions stay the same.",
            "행, 모델, 지침이 그대로이면 다시 호출하지 않습니다.",
        ),
    )
    table: TableValue = table_param()
    concurrency: int = param(("Calls at once", "동시 호출 수"), 8, ge=1, le=256, advanced=True)
    patience: float = param(
        ("Seconds to wait out an outage", "장애 시 기다릴 시간(초)"),
        300,
        ge=0,
        le=86_400,
        advanced=True,
        help=(
            "After that the run stops, and can be resumed.",
            "이 시간이 지나면 실행이 멈추며, 이어서 실행할 수 있습니다.",
        ),
    )
    sample: int = param(
        ("Rows to try in the editor", "편집기에서 시험할 행 수"),
        0,
        ge=0,
        le=10_000,
        advanced=True,
        help=(
            "0 for all. Once published, it always does all rows.",
            "0이면 전체입니다. 게시된 뒤에는 항상 모든 행을 처리합니다.",
        ),
    )
