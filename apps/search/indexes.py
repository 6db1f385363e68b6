"""Which index serves a collection, and asking for another."""

from collections.abc import Sequence

from django.db import transaction

from apps.accounts.models import User
from apps.common import recent
from apps.common.errors import UserError
from apps.search.embedding.embedder import Embedder
from apps.search.ingestion.leases import request_work
from apps.search.models import Collection, Embedding, Index, Job
from apps.search.schemas import ModelChoice

SERVING, BUILDING, RETIRED = Index.State.SERVING, Index.State.BUILDING, Index.State.RETIRED


async def tried_embedder(user: User, choice: ModelChoice) -> Embedder:
    """A connection is tried at once, so that a wrong name or key is the user's error and not a job's."""
    if not choice.connection:
        if choice.model not in ("", Embedder.model):
            raise UserError(
                "Choose the connection that serves this model.",
                ko="이 모델을 제공하는 연결을 고르세요.",
                field="connection",
            )
        return Embedder()
    if not choice.model:
        raise UserError("Name the embedding model.", ko="임베딩 모델 이름을 입력하세요.", field="model")
    embedder = Embedder(choice.connection, choice.model, user.id)
    await embedder.embed(["test"])
    return embedder


def add(collection_id: str, embedder: Embedder, state: Index.State) -> Index:
    return Index.objects.create(
        collection_id=collection_id,
        state=state,
        connection=embedder.connection,
        model=embedder.model,
        chosen_by_id=embedder.user_id or None,
    )


@transaction.atomic
def start_collection(collection: Collection, embedder: Embedder) -> None:
    collection.save()
    Job.objects.create(collection=collection)
    add(collection.id, embedder, SERVING)


def current(collection_id: str) -> dict[str, Index]:
    """The serving and the building index, by state, as far as there are any."""
    return {index.state: index for index in Index.objects.filter(collection_id=collection_id).exclude(state=RETIRED)}


@transaction.atomic
def rebuild(collection_id: str, embedder: Embedder | None = None) -> None:
    """Build a new index, with another model or the latest one chosen. The old one serves until it is complete."""
    request_work(collection_id)
    found = current(collection_id)
    if embedder and SERVING in found and embedder.key == found[SERVING].embedder.key:
        # Chosen again, so what goes by that name may have changed.
        Embedding.objects.filter(collection_id=collection_id, embedder=embedder.key).delete()
    embedder = embedder or (found.get(BUILDING) or found[SERVING]).embedder
    Index.objects.filter(collection_id=collection_id, state=BUILDING).update(state=RETIRED)
    add(collection_id, embedder, BUILDING)


@transaction.atomic
def replace_lost(index: Index) -> None:
    """The store has no such index, as after a restore. Nothing serves until the new one is complete."""
    if index.collection_id is None:
        return
    request_work(index.collection_id)
    if Index.objects.filter(id=index.id).exclude(state=RETIRED).update(state=RETIRED):
        recent.forget()
        if BUILDING not in current(index.collection_id):
            add(index.collection_id, index.embedder, BUILDING)


def require_dimensions(index: Index, vector: Sequence[float]) -> None:
    if index.dimensions not in (None, len(vector)):
        raise UserError(
            f"“{index.model}” now gives vectors of {len(vector)} numbers, not {index.dimensions}. "
            "Choose the model again in the collection's settings.",
            ko=f"“{index.model}”의 벡터 크기가 {index.dimensions}에서 {len(vector)}(으)로 바뀌었습니다. "
            "컬렉션 설정에서 모델을 다시 고르세요.",
            code="search.dimensions",
        )
