"""Every call that XGEN makes to Qdrant, against the embedded store and the client's local mode, which is the reference.

Set XGEN_TEST_QDRANT_URL (and XGEN_TEST_QDRANT_API_KEY) to hold a real server to it too.
"""

import os
import random
from decimal import Decimal

import pytest
from qdrant_client import AsyncQdrantClient

from apps.common.ids import new_id
from apps.search import filters
from apps.search.store.calls import Store
from apps.search.store.client import connect
from apps.search.store.shapes import Point, Query

SERVER = os.environ.get("XGEN_TEST_QDRANT_URL")
DIMENSIONS = 16

pytestmark = pytest.mark.filterwarnings("ignore:.*[Ll]ocal (mode|Qdrant)")


def store_on(client):
    return Store(lambda request: request(client))


def local_mode():
    return store_on(AsyncQdrantClient(":memory:"))


def dense(rng):
    return [rng.gauss(0, 1) for _ in range(DIMENSIONS)]


def corpus():
    rng = random.Random(7)
    return [
        Point(
            number,
            dense(rng),
            {term: rng.uniform(0.5, 2) for term in rng.sample(range(60), 8)} if number % 50 else {},
            filters.payload(
                f"d{number % 10}", f"문서{number % 10}", {"연도": 2020 + number % 5, "teams": ["a", f"t{number % 3}"]}
            ),
        )
        for number in range(1, 301)
    ]


async def filled(store, name):
    await store.create(name, DIMENSIONS)
    await store.upsert(name, corpus())
    return store


@pytest.fixture(scope="module", params=["embedded", "local mode", *(["server"] if SERVER else [])])
async def store(request):
    if request.param == "server":
        return store_on(connect(SERVER, os.environ.get("XGEN_TEST_QDRANT_API_KEY", "")))
    return Store() if request.param == "embedded" else local_mode()


@pytest.fixture
async def name(store):
    await filled(store, name := f"contract_{new_id()}")
    yield name
    await store.drop(name)


async def assert_same_answers(store, reference, name, **options):
    rng = random.Random(11)
    for _ in range(8):
        query = Query(dense(rng), {term: rng.choice([1, 0.2]) for term in rng.sample(range(60), 4)}, 300, 30, **options)
        ours, expected = await store.search(name, query), await reference.search(name, query)
        assert expected.dense and expected.keyword
        for part in ("dense", "keyword", "best"):
            assert getattr(ours, part) == pytest.approx(getattr(expected, part), abs=1e-4), part


async def test_scores_are_the_references_under_both_fusions_and_filters(store, name):
    reference = await filled(local_mode(), name)
    narrowed = filters.conditions({"연도": {"gte": 2021}, "teams": ["t0", "t1"]}, [], ["d3"])

    for options in ({}, {"rrf_k": 60}, {"rrf_k": 5}, {"filter": narrowed}):
        await assert_same_answers(store, reference, name, **options)


async def test_deleted_and_rewritten_points_do_not_sway_scores(store, name):
    reference = await filled(local_mode(), name)
    for each in (store, reference):
        await each.upsert(name, corpus()[:100])
        await each.delete_documents(name, ["d1", "d2", "d3", "absent"])

    assert await store.count(name) == 210
    await assert_same_answers(store, reference, name)


async def test_a_filter_holds_on_both_legs(store, name):
    async def found(wanted, names=(), hidden=()):
        query = Query(
            [1] * DIMENSIONS, dict.fromkeys(range(60), 1), 300, 300, filters.conditions(wanted, names, hidden)
        )
        hits = await store.search(name, query)
        assert set(hits.keyword) == {number for number in hits.dense if number % 50}
        return set(hits.best)

    numbers = set(range(1, 301))
    assert (
        await found({"연도": "2021"}) == await found({"연도": Decimal("2021.0")}) == {n for n in numbers if n % 5 == 1}
    )
    assert await found({"연도": {"gt": 2020, "lte": 2022}}) == {n for n in numbers if n % 5 in (1, 2)}
    assert await found({"teams": "t2"}, ["문서4", "문서5"], ["d5"]) == {n for n in numbers if n % 30 == 14}
    assert await found({"teams": []}) == await found({"absent": 1}) == await found({"teams": {"gt": 0}}) == set()


async def test_a_collection_is_listed_optimised_and_dropped(store, name):
    assert name in await store.names()
    assert await store.status(name) in ("green", "yellow", "grey")
    await store.optimise(name)
    assert await store.count(name) == 300

    await store.create(name, 4)
    assert await store.count(name) == 0
    assert (await store.search(name, Query([1, 0, 0, 0], {1: 1}, 5, 5))).best == {}

    await store.drop(name)
    assert name not in await store.names()
