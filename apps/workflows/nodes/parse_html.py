import asyncio
from typing import Any

from apps.common.lazy import load
from apps.workflows.nodes.support.documents import Source, fetched_from
from apps.workflows.sdk import Context, NodeOutputs, NodeParams, node, param


class Field(NodeParams):
    name: str = param(("Name", "이름"), min_length=1)
    selector: str = param(("CSS selector within the item", "항목 안의 CSS 선택자"), "")
    attribute: str = param(
        ("Attribute", "속성"), "", help=("Such as href. Empty: the text.", "예: href. 비우면 텍스트입니다.")
    )


class Params(Source):
    selector: str = param(
        ("CSS selector of the items", "항목의 CSS 선택자"),
        "",
        help=("Such as li.news. A table gives its rows.", "예: li.news. table을 고르면 행을 가져옵니다."),
    )
    fields: list[Field] = param(
        ("Fields of each item", "항목별 필드"),
        [],
        help=("With none: its text and link.", "비우면 텍스트와 링크입니다."),
    )
    base_url: str = param(
        ("The page's address", "페이지 주소"),
        "",
        help=(
            "For relative links. Empty: that of the request wired in.",
            "상대 링크의 기준입니다. 비우면 앞 요청의 주소입니다.",
        ),
    )


class Outputs(NodeOutputs):
    title: str = param(("Title", "제목"))
    text: str = param(("All visible text", "보이는 텍스트 전체"))
    items: list[dict[str, Any]] = param(("Items", "항목"))


@node(
    "parse.html",
    title=("Parse HTML", "HTML 읽기"),
    ko="웹 페이지에서 텍스트, 링크, 표를 뽑습니다.",
    category="data",
    icon="file-type-html",
    keywords=("scrape", "css", "extract", "web page", "크롤링", "스크래핑", "추출"),
    summary=("source", "selector"),
    reads_inputs=True,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Take the text, links or a table out of a web page."""
    pages, text = await load("apps.workflows.nodes.support.pages"), await params.text(ctx)
    base_url = params.base_url or fetched_from(ctx)
    return Outputs(**await asyncio.to_thread(pages.read_page, text, params.selector, params.fields, base_url))
