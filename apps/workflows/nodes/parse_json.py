import re
from typing import Any

from apps.workflows.nodes.support.documents import Source, off_loop, parse_json, value_at
from apps.workflows.sdk import Context, NodeOutputs, node, param

FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)


class Params(Source):
    path: str = param(
        ("Take only", "가져올 부분"), "", help=("A path such as data.items.", "data.items 같은 경로입니다.")
    )


class Outputs(NodeOutputs):
    data: Any = param(("Data", "데이터"))


@node(
    "parse.json",
    title=("Parse JSON", "JSON 읽기"),
    ko="JSON 텍스트나 파일을 데이터로 바꿉니다. 숫자의 모든 자릿수를 지킵니다.",
    category="data",
    icon="braces",
    keywords=("decode", "파싱", "변환"),
    summary=("source",),
    reads_inputs=True,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Turn JSON text or a JSON file into data, keeping every digit."""
    text = await params.text(ctx)
    if fenced := FENCED.fullmatch(text.strip()):  # as models write it
        text = fenced[1]
    return Outputs(data=value_at(await off_loop(len(text), parse_json, text), params.path, "path"))
