from django.conf import settings

from apps.common.hooks import Health, cleanup, connection_users, health_source, name_checks, service, template_values
from apps.connections.breakers import unprotected
from apps.search.ingestion import removal, worker
from apps.search.models import Collection, Index
from apps.search.retrieval import collection_named
from apps.search.samples import sample_collection
from apps.search.store import location, open_store

template_values["$collection"] = sample_collection
name_checks["collection"] = lambda user_id, name, _: collection_named(user_id, name)


@connection_users.append
def collections_embedded_by(connections: list[str]) -> list[Collection]:
    indexes = Index.objects.filter(connection__in=connections).exclude(state=Index.State.RETIRED)
    return list(Collection.objects.filter(pk__in=indexes.values("collection")))


@service("worker")
async def ingest() -> None:
    await worker.serve()


@health_source
async def qdrant() -> list[Health]:
    return [Health("Qdrant", "search", _probe)]


async def _probe() -> tuple[str, str]:
    if not location.is_started():
        return "Embedded; starts when search is first used", "내장형, 검색을 처음 쓸 때 시작"
    with unprotected():
        names = await (await open_store()).names()
    ours = sum(name.startswith(f"{settings.NAMESPACE}_") for name in names)
    english, korean = ("Server", "서버") if settings.QDRANT_URL else ("Embedded", "내장형")
    return f"{english}; indexes: {ours}", f"{korean}, 색인 {ours}개"


@cleanup
async def drop_indexes_of_deleted_collections() -> None:
    await removal.drop_retired(None)
