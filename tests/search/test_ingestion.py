import shutil

import pytest

from tests.harness import Reply, wait_until
from tests.search import embedding_server
from tests.search.conftest import Collection
from tests.search.embedding_server import PATH, embedded, vectors

PETS = {"a": "The cat sleeps.", "b": "The dog barks.", "c": "The fish swims."}


def articles(count):
    return "\n".join(f"제{number}조(cat) 고양이 {number}마리를 기른다." for number in range(1, count + 1))


def held(server, event):
    return lambda request: Reply(vectors(request).body, hold=event)


def test_a_connection_replaces_the_built_in_model_while_the_old_index_serves(collection, server):
    choice = embedding_server.connect(collection.api, server)
    collection.add(PETS)
    server.on(PATH, vectors, held(server, release := server.hold()), vectors)

    collection.api.call("PUT", f"{collection.path}/model", choice)
    server.wait_for(PATH, 2)

    assert collection.state()["rebuild"] == {"done": 0, "total": 3, **choice}
    assert collection.names("강아지가 짖는다", mode="dense")[0] == "b"
    release.set()
    assert collection.settle().state()["model"] == "topics"
    wait_until(lambda: collection.search("fish", mode="dense")[0]["dense_score"] > 0.999)
    assert server.seen(PATH)[0].headers["Authorization"] == "Bearer sk-marker-77aa01"


def test_only_changed_passages_are_embedded_again_and_a_rebuild_embeds_none(api, server):
    collection = Collection(api, **embedding_server.connect(api, server)).add({"rules": articles(40)})
    assert len(embedded(server)) == 1 + 40

    collection.add({"rules": articles(41)})
    api.call("POST", f"{collection.path}/reindex")

    assert collection.settle().state()["passages"] == 41
    assert len(embedded(server)) == 1 + 41
    assert collection.search("제41조", mode="keyword")[0]["heading"] == "제41조(cat)"


def test_half_a_document_is_never_found_and_its_progress_shows(api, server):
    collection = Collection(api, **embedding_server.connect(api, server)).add({"rules": "An old cat."})
    release = server.hold()
    server.on(
        PATH, lambda request: Reply(vectors(request).body, hold=release if "제290조" in str(request.json) else None)
    )

    [queued] = collection.queue({"rules": articles(300)})

    wait_until(lambda: api.call("GET", f"{collection.path}/documents/{queued['id']}")["indexed"] == 256)
    wait_until(lambda: [passage["text"] for passage in collection.search("cat")] == ["An old cat."])
    release.set()
    assert collection.settle().state()["passages"] == 300


def test_a_refused_document_can_be_tried_again(api, server):
    collection = Collection(api, **embedding_server.connect(api, server))
    server.on(PATH, Reply("Bad key sk-marker-77aa01", 401), vectors)

    failed = collection.add({"a": "cat"}).documents()["a"]

    assert failed["status"] == "failed" and "401" in failed["error"]["message"]
    assert "sk-marker" not in str(failed)
    api.call("POST", f"{collection.path}/documents/{failed['id']}/retry")
    assert collection.settle().names("cat") == ["a"]


def test_a_model_that_is_down_does_not_hold_up_its_successor(api, server):
    collection = Collection(api, **embedding_server.connect(api, server))
    server.on(PATH, 503)
    collection.queue(PETS)
    wait_until(lambda: collection.state()["error"])

    api.call("PUT", f"{collection.path}/model", {})

    assert collection.settle().state()["error"] is None
    assert collection.names("fish")[0] == "c"


def test_what_is_no_embedding_model_is_refused_at_once(api, server):
    choice = embedding_server.connect(api, server)
    for answer in ({"data": []}, {"data": [{"embedding": [0, 0]}]}, "<html>"):
        server.on(PATH, answer)
        refused = api.post("/collections", json={"name": "never", **choice})
        assert (refused.status_code, refused.json()["error"]["code"]) == (422, "search.bad_embeddings")


def test_ingestion_goes_on_from_its_checkpoint_after_a_kill(install, server):
    xgen = install(env={"XGEN_LEASE_SECONDS": 2})
    collection = Collection(xgen.client(), **embedding_server.connect(xgen.client(), server))
    server.on(PATH, *[vectors] * 9, held(server, server.hold()), vectors)
    collection.queue({"rules": articles(330)})
    server.wait_for(PATH, 11)

    xgen.worker.kill()
    xgen.worker.start()

    assert collection.settle().state()["passages"] == 330
    assert len(embedded(server)) == 1 + 330 + 32, "only the call in flight is repeated"
    assert [collection.search(f"제{n}조", mode="keyword")[0]["heading"] for n in (1, 330)] == [
        "제1조(cat)",
        "제330조(cat)",
    ]


@pytest.mark.full
@pytest.mark.profile("embedded")
def test_a_lost_index_is_rebuilt_from_the_database(install, server):
    xgen = install()
    assert not (xgen.home / "vectors").exists(), "the store starts only when it is needed"
    collection = Collection(xgen.client(), **embedding_server.connect(xgen.client(), server)).add(PETS)
    xgen.stop()
    shutil.rmtree(xgen.home / "vectors")
    xgen.start()

    first = collection.api.post(f"{collection.path}/search", json={"query": "dog"})

    assert first.status_code == 200 or first.json()["error"]["code"] == "search.rebuilding"
    assert collection.settle().names("dog")[0] == "b"
    assert embedded(server).count(PETS["b"]) == 1


@pytest.mark.full
@pytest.mark.profile("embedded")
def test_without_the_model_a_document_says_how_to_bring_it(install, tmp_path):
    xgen = install(env={"HF_ASSETS_CACHE": tmp_path, "XGEN_EMBEDDING_MODEL_DIR": tmp_path / "absent"})

    error = Collection(xgen.client()).add({"a": "cat"}).documents()["a"]["error"]

    assert error["code"] == "search.no_model" and "XGEN_EMBEDDING_MODEL_DIR" in error["message"]


@pytest.mark.full
@pytest.mark.profile("cluster")
def test_a_store_that_is_down_opens_its_breaker_and_loses_no_document(install, server):
    xgen = install(env={"XGEN_BREAKER_SECONDS": 1})
    collection = Collection(xgen.client(), **embedding_server.connect(xgen.client(), server)).add(PETS)
    xgen.process("vectors").kill()

    def failure():
        return collection.api.post(f"{collection.path}/search", json={"query": "dog"}).json()["error"]["code"]

    assert failure() == "search.store_down"
    wait_until(lambda: failure() == "breaker.open")
    collection.queue({"d": "A hamster."})
    wait_until(lambda: collection.state()["error"])
    xgen.process("vectors").start()
    assert collection.settle().names("hamster", mode="keyword") == ["d"]
