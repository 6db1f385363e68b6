from decimal import Decimal
from typing import Any

from apps.common.recent import recent
from apps.search import retrieval
from apps.search.ingestion.waiting import until_first_filled
from apps.search.relevance import any_relevant
from apps.search.schemas import Fusion, Mode, Passage
from apps.workflows.sdk import Context, Effect, NodeOutputs, NodeParams, node, param


class Params(NodeParams):
    collection: str = param(("Collection", "컬렉션"), widget="collection", min_length=1)
    query: str = param(("Query", "검색어"), widget="textarea", help=("What to look for.", "찾을 내용입니다."))
    limit: int = param(("Passages", "구절 수"), 5, ge=1, le=100)
    filter: dict[str, Any] = param(
        ("Metadata filter", "메타데이터 필터"),
        {},
        widget="key_value",
        advanced=True,
        help=(
            "Each key must have this value, or one of a list, or lie within gt, gte, lt and lte.",
            "키마다 값, 값의 목록, 또는 gt, gte, lt, lte 범위를 지정합니다.",
        ),
    )
    documents: list[str] = param(("Only these documents", "검색할 문서"), [], advanced=True, max_length=1000)
    mode: Mode = param(
        ("Search by", "검색 방식"),
        "hybrid",
        advanced=True,
        choices={
            "hybrid": ("Meaning and keyword", "의미와 키워드"),
            "dense": ("Meaning", "의미"),
            "keyword": ("Keyword", "키워드"),
        },
    )
    fusion: Fusion = param(
        ("Fusion", "결합 방식"),
        "dbsf",
        advanced=True,
        choices={"dbsf": ("By score (DBSF)", "점수 기준(DBSF)"), "rrf": ("By rank (RRF)", "순위 기준(RRF)")},
        show_if={"mode": ["hybrid"]},
    )
    rrf_k: int = param(("RRF k", "RRF k"), 60, ge=1, le=10_000, advanced=True, show_if={"fusion": ["rrf"]})
    similarity: Decimal | None = param(
        ("Relevant from similarity", "관련 있다고 볼 유사도"),
        None,
        ge=0,
        le=1,
        advanced=True,
        help=(
            "“found” is true if a passage is this close in meaning, or has most of the query's words. "
            "If empty, it is set to suit the collection's model.",
            "의미가 이만큼 가깝거나 검색어의 낱말을 대부분 담은 구절이 있으면 “found”가 참입니다. "
            "비워 두면 컬렉션의 모델에 맞춥니다.",
        ),
    )


class Outputs(NodeOutputs):
    passages: list[Passage]
    found: bool
    context: str
    sources: str


@node(
    "search.hybrid",
    title=("Search", "문서 검색"),
    ko="컬렉션에서 의미와 키워드로 구절을 찾습니다. "
    "프롬프트에 넣을 “context”와 관련 구절이 있는지 알리는 “found”도 내보냅니다.",
    category="search",
    icon="search",
    keywords=(
        "documents",
        "hybrid",
        "RAG",
        "retrieve",
        "vector",
        "BM25",
        "knowledge",
        "하이브리드",
        "벡터",
        "지식",
        "규정",
    ),
    summary=("collection", "query"),
    effect=Effect.READ,
    volatile=True,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Find passages in a collection by meaning and by keyword. It also gives them as “context” for a prompt, and says
    in “found” whether any is relevant.
    """
    collection = await recent(retrieval.collection_named, ctx.user_id, params.collection)
    await until_first_filled(collection, ctx.progress)
    options = params.model_dump(exclude={"collection", "query", "similarity"})
    passages = await retrieval.search(ctx.user_id, params.collection, params.query, **options)
    similarity = params.similarity
    if similarity is None and any(passage.dense_score is not None for passage in passages):
        similarity = await retrieval.relevant_from(collection.id)
    sources = [f"[{number}] {passage.citation}" for number, passage in enumerate(passages, 1)]
    return Outputs(
        passages=passages,
        found=any_relevant(params.query, passages, similarity or Decimal(0)),
        context="\n\n".join(f"{source}\n{passage.text}" for source, passage in zip(sources, passages, strict=True)),
        sources="\n".join(sources),
    )
