"""What a Qdrant server may answer and the embedded store never does, in the server's own words."""

import pytest
from qdrant_client import models as qdrant

from apps.common.errors import RateLimited, TransientError, UserError
from apps.connections.breakers import unprotected
from apps.search import filters
from apps.search.store.calls import Store
from apps.search.store.shapes import MissingIndex, Point, Query
from tests.harness import Reply

POINT = Point(1, [1.0, 0.0], {7: 1.0}, filters.payload("d", "규정", {"year": 2026}))


def written(status="completed"):
    return {"status": "ok", "result": {"operation_id": 1, "status": status}}


@pytest.fixture
def store(server, monkeypatch):
    monkeypatch.setattr("django.conf.settings.QDRANT_URL", server.url)
    monkeypatch.setattr("django.conf.settings.QDRANT_API_KEY", "the-key")
    return Store()


async def test_requests_carry_the_key_and_fit_the_servers_schema(store, server):
    server.on("/collections/c", {"result": True})
    for path in ("index", "points", "points/delete"):
        server.on(f"/collections/c/{path}", written())
    server.on("/collections/c/points/query/batch", {"result": [{"points": []}] * 3})

    await store.create("c", 2)
    await store.upsert("c", [POINT])
    await store.delete_documents("c", ["d"])
    await store.search("c", Query([1.0, 0.0], {7: 1.0}, 10, 5, filters.conditions({"year": {"gt": 1}}, ["a"], ["d"])))

    index = qdrant.CreateFieldIndex
    shapes = [qdrant.CreateCollection, index, index, qdrant.PointsList, qdrant.FilterSelector, qdrant.QueryRequestBatch]
    sent = [request.json for request in server.requests if request.method != "DELETE"]
    created, *_, searched = [shape.model_validate(body) for shape, body in zip(shapes, sent, strict=True)]
    assert {request.headers["api-key"] for request in server.requests} == {"the-key"}
    assert created.strict_mode_config.unindexed_filtering_retrieve is True
    assert searched.searches[2].prefetch[1].params.idf.corpus == qdrant.Filter()


async def test_points_with_long_metadata_go_in_requests_that_a_server_takes(store, server):
    server.on("/collections/c/points", written())
    payload = filters.payload("d", "규정", {"codes": [1] * 4000})

    await store.upsert("c", [Point(number, [-1 / 30] * 1024, {}, payload) for number in range(256)])

    assert [point["id"] for request in server.requests for point in request.json["points"]] == list(range(256))
    sizes = [len(request.body) for request in server.requests]
    assert max(sizes) < 2**25 < sum(sizes)


def refusal(status, message, **headers):
    return Reply({"status": {"error": message}}, status, headers)


@pytest.mark.parametrize(
    ("reply", "kind", "message"),
    [
        (written("wait_timeout"), TransientError, "too busy"),
        (refusal(400, "Wrong input: Vector dimension error"), UserError, "dimension"),
        (refusal(403, "Forbidden: Global manage access is required"), TransientError, "manage access.*may write"),
        (refusal(404, "Not found: Collection `c` doesn't exist!"), MissingIndex, "exist"),
        (Reply("no such route", 404), TransientError, "404"),
        (refusal(408, "Timeout"), TransientError, "408"),
        (refusal(429, "Rate limiting exceeded", **{"Retry-After": "3"}), RateLimited, "Rate"),
        (refusal(507, "No space left"), TransientError, "space"),
    ],
)
async def test_a_write_that_was_not_made_is_an_error_of_the_right_kind(store, server, reply, kind, message):
    server.on("/collections/c/points", reply)

    with unprotected(), pytest.raises(kind, match=message):
        await store.upsert("c", [POINT])
