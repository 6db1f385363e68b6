"""In the test process, which like `xgen run` has no worker."""

import pytest

from apps.accounts.models import User
from apps.common.db import db
from apps.common.errors import NotFound
from apps.common.ids import new_id
from apps.search import administration, documents, indexes
from apps.search.documents import NewDocument
from apps.search.embedding.embedder import Embedder
from apps.search.ingestion.leases import LeaseLost, claim
from apps.search.ingestion.worker import stand_in
from apps.search.models import Collection, Embedding, Job
from apps.search.retrieval import search
from apps.search.store.calls import Store


@pytest.fixture
async def collection():
    made = Collection(owner=await db(User.objects.create, username=new_id()), name=new_id())
    await db(indexes.start_collection, made, Embedder())
    return made


async def add(collection, **texts):
    given = [NewDocument(name, source={"text": text}) for name, text in texts.items()]
    ids = await db(documents.add, collection.id, given)
    await stand_in(collection.id)
    return ids


async def report(collection):
    return next(found for found in await administration.list_collections() if found.id == collection.id)


async def test_drift_is_reported_and_mended_by_a_new_index(collection):
    assert (await report(collection)).status == "empty"
    ids = await add(collection, a="The cat sleeps.", b="The dog barks.")
    before = await report(collection)
    assert (before.status, before.points, before.drift, before.dimensions) == ("green", 2, 0, 384)
    assert before.size_bytes > 0

    await Store().delete_documents(before.store_name, ids[:1])
    assert (await report(collection)).drift == -1
    await administration.reindex(collection.id)
    await stand_in(collection.id)

    assert (await report(collection)).drift == 0
    assert before.store_name not in await Store().names()


async def test_deleting_leaves_no_vectors(collection):
    await add(collection, a="The cat sleeps.")
    await add(collection, a="The dog barks.")
    assert await db(Embedding.objects.filter(collection=collection).count) == 1
    name = (await report(collection)).store_name

    await administration.delete(collection.id)

    assert name not in await Store().names()
    with pytest.raises(NotFound):
        await search(collection.owner_id, collection.name, "dog")


async def test_keyword_scores_do_not_depend_on_what_came_first(collection):
    await add(collection, short="cat")
    await add(collection, long="cat " + "dog " * 98)

    [short, _] = await search(collection.owner_id, collection.name, "cat", mode="keyword")

    rarity = 0.182322  # ln(1 + 0.5 / 2.5)
    assert float(short.keyword_score) == pytest.approx(rarity * 2.2 / (1 + 1.2 * (0.25 + 0.75 / 50)), rel=1e-3)


async def test_a_worker_whose_lease_was_taken_over_can_write_nothing(collection):
    await db(documents.add, collection.id, [NewDocument("a", source={"text": "cat"})])
    [late] = await db(claim, 1, pk=collection.id)
    assert await db(claim, 1, pk=collection.id) == []
    await db(Job.objects.filter(pk=collection.id).update, held_until=0)
    assert len(await db(claim, 1, pk=collection.id)) == 1

    with pytest.raises(LeaseLost):
        await late.write(lambda _: collection.documents.all().delete())

    assert await db(collection.documents.count) == 1


async def test_the_node_indexes_with_no_worker_running(collection, run_node):
    added = await run_node("search.index", collection=collection.name, source="text", name="a", text="The cat sleeps.")

    assert added == {"documents": 1, "passages": 1}
