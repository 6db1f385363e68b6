import pytest

from apps.search.embedding.embedder import Embedder
from apps.search.relevance import BUILT_IN_SIMILARITY, YARDSTICK, measured_threshold
from tests.harness import Flow, Reply
from tests.search import embedding_server, files
from tests.search.conftest import Collection

FAQ = [
    {"id": "Q1", "question": "How do I get a refund?", "team": "billing"},
    {"id": "Q2", "question": "How do I reset my password?", "team": "it"},
]


def indexing(collection, **params):
    flow = Flow(given="json").add("add", "search.index", collection=collection.name, **params)
    return flow.output(added="{{ add }}")


def test_what_one_node_indexes_the_next_finds_and_cites(api, collection, tmp_path):
    (path := tmp_path / "출장.docx").write_bytes(files.word())
    flow = (
        Flow(file="file")
        .add("add", "search.index", collection=collection.name, file="{{ start.file }}")
        .add("hit", "search.hybrid", collection=collection.name, query="숙박비는 얼마인가요?", limit=1)
        .add("miss", "search.hybrid", collection=collection.name, query="Who won the football match?")
        .output(passages="{{ add.passages }}", context="{{ hit.context }}", found="{{ [hit.found, miss.found] }}")
    )

    assert api.outputs(flow, file=path) == {
        "passages": 2,
        "context": "[1] 출장.docx, p. 1, 숙박비\n출장 규정\n\n숙박비\n\n숙박비는 10만원이다.",
        "found": [True, False],
    }


def test_a_table_is_replaced_whole_and_its_rows_can_be_filtered(api, collection):
    columns = {"columns": ["question"], "metadata_columns": ["team"]}
    workflow = api.publish(indexing(collection, source="table", table="{{ start.given }}", name="faq", **columns))

    assert api.outputs(workflow, given=FAQ)["added"] == {"documents": 1, "passages": 2}
    [found] = collection.search("refund", filter={"team": "it"})
    assert (found["row"], found["text"], found["metadata"]) == (2, FAQ[1]["question"], {"team": "it"})

    api.outputs(workflow, given=FAQ[:1])
    assert [passage["text"] for passage in collection.search("password")] == [FAQ[0]["question"]]


def test_rows_with_names_are_documents_of_their_own(api, collection):
    workflow = api.publish(indexing(collection, source="table", table="{{ start.given }}", name_column="id"))
    api.outputs(workflow, given=FAQ)
    api.outputs(workflow, given=[FAQ[0] | {"question": "Where is my parcel?"}])

    assert collection.names("refund", mode="keyword") == []
    assert sorted(collection.names("parcel password", mode="keyword")) == ["Q1", "Q2"]
    assert "Q1" in api.run(workflow, given=[FAQ[0], FAQ[0]])["error"]["message"]


def test_a_document_that_fails_fails_its_step(api, collection):
    run = api.run(indexing(collection, source="text", name="blank", text="{{ start.given }}"), given=" ")

    assert run["error"]["code"] == "document.empty"


def test_anothers_collection_looks_like_none_and_points_at_the_field(xgen, collection):
    flow = Flow().add("find", "search.hybrid", collection=collection.name, query="pay")

    error = xgen.client("editor", "outsider").run_draft(flow)["error"]

    assert (error["code"], error["field"]) == ("search.unknown_collection", "collection")


@pytest.mark.full
def test_xgen_run_searches_beside_a_server(xgen, collection):
    collection.add({"a": "Refunds take five days."})
    flow = (
        Flow().add("find", "search.hybrid", collection=collection.name, query="refund").output(s="{{ find.sources }}")
    )

    assert xgen.run_file(flow)["outputs"] == {"s": "[1] a"}
    assert collection.names("refund") == ["a"]


@pytest.mark.parametrize(("unrelated", "related"), [(0.0, 0.4), (0.8, 0.9)])
def test_what_counts_as_found_follows_the_range_of_the_collections_model(api, server, unrelated, related):
    pairs = [*YARDSTICK.items(), ("Any felines?", "Cats sleep here."), ("Who won?",)]
    topics = {text: number for number, pair in enumerate(pairs) for text in pair}

    def vector(text):
        """One axis that all texts share, one for each topic, and one each for questions and answers."""
        topic = [(related - unrelated) ** 0.5 * (topics.get(text) == number) for number in range(len(pairs))]
        return [unrelated**0.5, *topic, *((1 - related) ** 0.5 * (text.endswith("?") == asks) for asks in (0, 1))]

    settings = embedding_server.connect(api, server)
    server.on(
        embedding_server.PATH, lambda sent: Reply({"data": [{"embedding": vector(t)} for t in sent.json["input"]]})
    )
    collection = Collection(api, **settings).add({"cats": "Cats sleep here."})
    flow = Flow(q="text").add("hit", "search.hybrid", collection=collection.name, query="{{ start.q }}")
    workflow = api.publish(flow.output(found="{{ hit.found }}"))

    assert [api.outputs(workflow, q=question)["found"] for question in ("Any felines?", "Who won?")] == [True, False]


async def test_the_built_in_threshold_is_the_measured_one():
    assert float(await measured_threshold(Embedder())) == pytest.approx(float(BUILT_IN_SIMILARITY), abs=0.01)
