import keyword
from collections.abc import Iterator, Mapping
from typing import Any

from apps.common.lazy import load
from apps.workflows.nodes.support.exact_code import translate
from apps.workflows.nodes.support.stored import with_all_rows
from apps.workflows.sdk import Context, NodeOutputs, NodeParams, Table, TableAccess, UserError, node, param, provided


class Params(NodeParams):
    inputs: dict[str, Any] = param(
        ("Variables", "변수"),
        {},
        widget="key_value",
        help=("A table arrives as a list of all its rows.", "표는 모든 행의 목록으로 전달됩니다."),
    )
    code: str = param(
        ("Code", "코드"),
        widget="code",
        embed="off",
        options={"language": "python"},
        help=("The last line's value is the result.", "마지막 줄의 값이 결과입니다."),
    )
    as_table: bool = param(
        ("Make a table of the result", "결과를 표로 만들기"),
        False,
        embed="off",
        help=("For a list of rows, each a dict.", "결과가 딕셔너리(행)의 목록일 때 씁니다."),
    )
    seconds: float = param(("Time limit (seconds)", "제한 시간(초)"), 10, gt=0, le=100, advanced=True)
    memory_mb: int = param(("Memory limit (MB)", "메모리 한도(MB)"), 256, ge=16, le=1024, advanced=True)


class Outputs(NodeOutputs):
    result: Any = param(("Result", "결과"))
    table: Table | None = param(
        ("The result, if it was made a table", "표로 만든 결과"), None, exclude_if=lambda table: table is None
    )


def check(params: Mapping[str, Any]) -> Iterator[UserError]:
    try:
        translate(str(params.get("code", "")))
    except UserError as error:
        yield error
    for name in params["inputs"] if isinstance(params.get("inputs"), dict) else ():
        if not name.isidentifier() or keyword.iskeyword(name):
            yield UserError(
                f"“{name}” cannot be a variable's name. Use letters, digits and _.",
                ko=f"“{name}”은(는) 변수 이름으로 쓸 수 없습니다. 글자, 숫자, _만 쓰세요.",
                field="inputs",
            )


@node(
    "python",
    title=("Python", "파이썬"),
    ko="파일과 네트워크에 접근할 수 없는 샌드박스에서 파이썬 코드를 실행합니다. 소수 계산은 정확합니다.",
    category="data",
    icon="brand-python",
    keywords=("code", "script", "function", "코드", "스크립트"),
    summary=("code",),
    check=check,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Run Python in a sandbox with no files or network. Decimals are exact."""
    sandbox = await load("apps.workflows.nodes.support.sandbox")
    variables = {name: await with_all_rows(value, ctx.files, "inputs") for name, value in params.inputs.items()}
    result = await sandbox.run(translate(params.code), variables, ctx, params.seconds, params.memory_mb)
    if not params.as_table:
        return Outputs(result=result)
    if not isinstance(result, list) or not all(isinstance(row, dict) for row in result):
        raise UserError(
            'To make a table, end with a list of dicts, such as [{"name": "a", "amount": 1}].',
            ko='표를 만들려면 마지막 값이 [{"name": "a", "amount": 1}] 같은 딕셔너리 목록이어야 합니다.',
            field="code",
        )
    table = await provided(TableAccess).from_rows(ctx.files, result)
    return Outputs(result=table, table=table)
