from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import IntegrityError, transaction
from django.db.models import Count, QuerySet, Sum

from apps.accounts import access
from apps.accounts.audit import audit
from apps.accounts.authentication import Request
from apps.accounts.models import User
from apps.common.api import Page, Router
from apps.common.db import db
from apps.common.errors import Conflict
from apps.search import administration, indexes
from apps.search.chunking import clean
from apps.search.documents import Status
from apps.search.models import Collection, Document
from apps.search.schemas import CollectionChange, CollectionIn, CollectionOut, ModelChoice, Rebuild

router = Router()


def permitted_collection(user: User, action: access.Action, collection_id: str) -> Collection:
    return access.fetch(user, action, Collection, id=collection_id)


@router.get("/collections", response=Page[CollectionOut])
def list_collections(request: Request) -> Page[CollectionOut]:
    """The collections that you may search."""
    return Page(items=_describe(request.auth, access.permitted(request.auth, "use", Collection)))


@router.post("/collections", response=CollectionOut)
async def create_collection(request: Request, body: CollectionIn) -> CollectionOut:
    access.require_editor(request.auth)
    embedder = await indexes.tried_embedder(request.auth, body)

    def create() -> CollectionOut:
        collection = Collection(owner=request.auth, name=clean(body.name), description=body.description)
        with _unique(body.name):
            indexes.start_collection(collection, embedder)
        return _one(request.auth, collection.id)

    return await db(create)


@router.get("/collections/{collection_id}", response=CollectionOut)
def get_collection(request: Request, collection_id: str) -> CollectionOut:
    return _one(request.auth, permitted_collection(request.auth, "use", collection_id).id)


@router.put("/collections/{collection_id}", response=CollectionOut)
def change_collection(request: Request, collection_id: str, body: CollectionChange) -> CollectionOut:
    """Workflows refer to a collection by its name, so only its owner or an admin renames it."""
    collection = permitted_collection(request.auth, "edit", collection_id)
    if collection.name != clean(body.name):
        permitted_collection(request.auth, "manage", collection_id)
    collection.name, collection.description = clean(body.name), body.description
    with _unique(body.name):
        collection.save(update_fields=["name", "description"])
    return _one(request.auth, collection_id)


@router.put("/collections/{collection_id}/model", response=CollectionOut)
async def change_collection_model(request: Request, collection_id: str, body: ModelChoice) -> CollectionOut:
    """Index the collection again with another embedding model. The old index serves until the new one is complete."""
    await db(permitted_collection, request.auth, "manage", collection_id)
    await db(indexes.rebuild, collection_id, await indexes.tried_embedder(request.auth, body))
    await db(audit, request.auth, "collection.model", collection_id, connection=body.connection, model=body.model)
    return await db(_one, request.auth, collection_id)


@router.post("/collections/{collection_id}/reindex", response=CollectionOut)
def reindex_collection(request: Request, collection_id: str) -> CollectionOut:
    indexes.rebuild(permitted_collection(request.auth, "edit", collection_id).id)
    return _one(request.auth, collection_id)


@router.delete("/collections/{collection_id}", response={204: None})
async def delete_collection(request: Request, collection_id: str) -> None:
    collection = await db(permitted_collection, request.auth, "manage", collection_id)
    await administration.delete(collection_id)
    await db(audit, request.auth, "collection.delete", collection_id, name=collection.name)


@contextmanager
def _unique(name: str) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise Conflict(
            f"There is already a collection called “{name}”. Choose another name.",
            ko=f"“{name}” 컬렉션이 이미 있습니다. 다른 이름을 입력하세요.",
            field="name",
        ) from None


def _one(user: User, collection_id: str) -> CollectionOut:
    return _describe(user, Collection.objects.filter(id=collection_id))[0]


def _describe(user: User, chosen: QuerySet[Collection]) -> list[CollectionOut]:
    editable = set(access.permitted(user, "edit", Collection).values_list("id", flat=True))
    managed = set(access.permitted(user, "manage", Collection).values_list("id", flat=True))
    totals_of = defaultdict(list)
    documents = Document.objects.filter(collection__in=chosen.values("pk")).order_by()
    for collection_id, *counted in documents.values_list("collection", "status").annotate(Count("id"), Sum("passages")):
        totals_of[collection_id].append(counted)
    described = []
    for collection in chosen.select_related("owner", "job").prefetch_related("indexes").order_by("name"):
        totals = totals_of[collection.id]
        counts = {status: count for status, count, _ in totals}
        found = {index.state: index for index in collection.indexes.all()}
        index = found.get(indexes.SERVING) or found[indexes.BUILDING]
        rebuild = None
        if building := found.get(indexes.BUILDING):
            done, total = collection.chunks.filter(id__lte=building.through).count(), collection.chunks.count()
            rebuild = Rebuild(done=done, total=total, connection=building.connection, model=building.model)
        described.append(
            CollectionOut(
                id=collection.id,
                name=collection.name,
                description=collection.description,
                owner=collection.owner.username,
                can_edit=collection.id in editable,
                can_manage=collection.id in managed,
                connection=index.connection,
                model=index.model,
                documents=counts.get(Status.READY, 0),
                failed=counts.get(Status.FAILED, 0),
                pending=counts.get(Status.QUEUED, 0) + counts.get(Status.INDEXING, 0),
                passages=sum(passages for status, _, passages in totals if status == Status.READY),
                busy=collection.job.due_at is not None,
                rebuild=rebuild,
                download_percent=collection.job.download_percent,
                error=collection.job.error,
                created_at=collection.created_at,
            )
        )
    return described
