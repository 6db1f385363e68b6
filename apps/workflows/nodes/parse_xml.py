import asyncio
from typing import Any

from apps.common.lazy import load
from apps.workflows.nodes.support.documents import Source
from apps.workflows.sdk import Context, NodeOutputs, node, param


class Params(Source):
    items_path: str = param(
        ("Elements to list", "목록으로 만들 요소"),
        "",
        help=(
            "A name such as item, or XPath. Namespaces are ignored.",
            "item 같은 이름이나 XPath입니다. 네임스페이스는 무시합니다.",
        ),
    )


class Outputs(NodeOutputs):
    data: dict[str, Any] = param(("The whole document", "문서 전체"))
    items: list[Any] = param(("The listed elements", "선택한 요소 목록"))


@node(
    "parse.xml",
    title=("Parse XML", "XML 읽기"),
    ko="XML을 데이터로 바꾸고, 반복되는 요소를 목록으로 뽑습니다.",
    category="data",
    icon="file-type-xml",
    keywords=("xpath", "soap", "파싱", "공공데이터"),
    summary=("source", "items_path"),
    reads_inputs=True,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Turn XML into data, and pick repeated elements as a list."""
    markup = await load("apps.workflows.nodes.support.markup")
    data, items = await asyncio.to_thread(markup.read_xml, await params.text(ctx), params.items_path)
    return Outputs(data=data, items=items)
