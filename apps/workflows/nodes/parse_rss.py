import asyncio
from typing import Any

from apps.common.lazy import load
from apps.workflows.nodes.support.documents import Source, fetched_from
from apps.workflows.sdk import Context, NodeOutputs, node, param


class Params(Source):
    base_url: str = param(
        ("The feed's address", "피드 주소"),
        "",
        help=(
            "For relative links. Empty: that of the request wired in.",
            "상대 링크의 기준입니다. 비우면 앞 요청의 주소입니다.",
        ),
        advanced=True,
    )


class Outputs(NodeOutputs):
    title: str = param(("The feed's title", "피드 제목"))
    link: str = param(("Its site", "사이트 주소"))
    items: list[dict[str, Any]] = param(
        (
            "Entries, each with id, title, link, published, summary, author and categories",
            "글 목록(id, title, link, published, summary, author, categories)",
        )
    )


@node(
    "parse.rss",
    title=("Parse RSS", "RSS 읽기"),
    ko="HTTP 요청으로 받은 RSS나 Atom 피드의 글을 목록으로 만듭니다.",
    category="data",
    icon="rss",
    keywords=("feed", "atom", "news", "피드", "뉴스"),
    summary=("source",),
    reads_inputs=True,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """List the entries of an RSS or Atom feed that an HTTP request fetched."""
    feeds, text = await load("apps.workflows.nodes.support.feeds"), await params.text(ctx)
    base_url = params.base_url or fetched_from(ctx)
    return Outputs(**await asyncio.to_thread(feeds.read_feed, text, base_url))
