from decimal import Decimal

import pytest

from tests.search import embedding_server, files
from tests.search.conftest import Collection

HANDBOOK = {
    "계약": "계약을 해지한다.",
    "환불": "환불은 영업일 기준 닷새 안에 처리한다.",
    "휴가": "연차 휴가는 한 해에 15일이다.",
    "laptops": "Staff get a new laptop every three years.",
}


@pytest.fixture(scope="module")
def handbook(xgen):
    return Collection(xgen.client("editor", "librarian")).add(HANDBOOK)


def test_the_keyword_leg_alone_finds_a_word_without_its_particle(handbook):
    assert handbook.names("계약", mode="keyword") == ["계약"]
    assert handbook.names("휴", mode="keyword") == ["휴가"]
    assert handbook.names("LAPTOPS", mode="keyword") == ["laptops"]


def test_a_question_finds_its_answer_in_the_other_language(handbook):
    assert handbook.names("How long does a refund take?", mode="keyword") == []
    assert handbook.names("How long does a refund take?")[0] == "환불"
    assert handbook.names("노트북은 언제 바꿔 주나요?")[0] == "laptops"


def test_results_carry_each_legs_rank_and_rrf_follows_from_them(handbook):
    passages = handbook.search("연차 휴가", fusion="rrf", rrf_k=10)

    assert [(p["dense_rank"], p["keyword_rank"]) for p in passages] == [(1, 1), (2, None), (3, None), (4, None)]
    assert [float(p["score"]) for p in passages] == pytest.approx([2 / 10, 1 / 11, 1 / 12, 1 / 13], abs=1e-5)
    assert handbook.search("연차 휴가", mode="dense")[0]["keyword_rank"] is None


@pytest.mark.parametrize("query", ["", "   ", "?!", "\x00"])
def test_a_query_with_nothing_to_look_for_is_an_ordinary_answer(handbook, query):
    assert handbook.search(query) == []


def test_stop_words_alone_and_an_empty_collection_are_ordinary_answers(handbook, collection):
    assert handbook.search("the of", mode="keyword") == []
    assert [passage["keyword_rank"] for passage in handbook.search("the of")] == [None] * 4
    assert collection.search("계약") == []


def test_filters_hold_in_every_mode(collection):
    order = 12345678901234567890
    collection.add({"old": "Refunds take ten days."}, metadata={"시행일": "2019-03-01", "order": order})
    collection.add({"new": "Refunds take five days."}, metadata={"시행일": "2026-03-01", "order": order + 1})

    for mode in ("hybrid", "dense", "keyword"):
        assert collection.names("refunds", mode=mode, filter={"시행일": {"gte": "2026-01-01"}}) == ["new"]
        assert collection.names("refunds", mode=mode, filter={"order": order}) == ["old"]
        assert collection.names("refunds", mode=mode, documents=["new"]) == ["new"]
    refused = collection.api.post(f"{collection.path}/search", json={"query": "x", "filter": {"a": {"near": 1}}})
    assert (refused.status_code, refused.json()["error"]["field"]) == (422, "filter")


def test_replacing_or_removing_a_document_leaves_none_of_its_passages(collection):
    collection.upload("rules.pdf", files.pdf(["Parking is free."], ["Lunch is at noon."]))
    assert [(p["page"], p["citation"]) for p in collection.settle().search("lunch", limit=1)] == [
        (2, "rules.pdf, p. 2")
    ]

    collection.upload("rules.pdf", files.pdf(["Parking costs five dollars."]))
    assert [passage["text"] for passage in collection.settle().search("lunch")] == ["Parking costs five dollars."]

    collection.upload("rules.pdf", b"damaged")
    assert len(collection.settle().search("parking")) == 1, "a replacement that fails must not cost the old one"

    for document in collection.api.items(f"{collection.path}/documents"):
        collection.api.call("DELETE", f"{collection.path}/documents/{document['id']}")
    assert collection.search("parking") == []
    assert collection.settle().documents() == {}


def test_a_bad_file_fails_alone_and_says_why(collection):
    for name, content in {"a.pdf": files.locked_pdf(), "b.docx": files.word(), "c.pdf": files.pdf(None)}.items():
        collection.upload(name, content)

    found = collection.settle().documents()

    assert {name: (row["error"] or {}).get("code", row["status"]) for name, row in found.items()} == {
        "a.pdf": "document.encrypted",
        "b.docx": "ready",
        "c.pdf": "document.scanned",
    }
    chunks = collection.api.items(f"{collection.path}/documents/{found['b.docx']['id']}/chunks")
    assert [chunk["heading"] for chunk in chunks] == ["출장 규정 › 숙박비", "출장 규정 › 식비"]


def test_a_collection_is_private_until_shared_and_use_is_not_edit(xgen, handbook):
    colleague = handbook.seen_by(xgen.client("editor", "reader"))
    search = f"{handbook.path}/search"
    assert colleague.api.post(search, json={"query": "계약"}).status_code == 404
    assert colleague.api.get(f"{handbook.path}/documents").status_code == 404
    assert handbook.id not in [found["id"] for found in colleague.api.items("/collections")]

    handbook.api.call("PUT", f"/shares/collection/{handbook.id}", {"shares": [{"user": None, "level": "use"}]})

    assert colleague.names("계약")[0] == "계약"
    addition = {"documents": [{"name": "x", "text": "x"}]}
    assert colleague.api.post(f"{handbook.path}/documents", json=addition).status_code == 403
    assert colleague.api.delete(handbook.path).status_code == 403


def test_anothers_file_cannot_be_indexed_by_its_id(api, handbook):
    private = api.post("/files", files={"file": ("pay.txt", b"Salaries")}).json()["id"]

    assert handbook.api.post(f"{handbook.path}/documents", json={"documents": [{"file": private}]}).status_code == 404


def test_saved_questions_are_scored_for_each_kind_of_search(handbook):
    questions = [{"text": "계약 해지", "document": "계약"}, {"text": "How long do refunds take?", "phrase": "닷새안에"}]
    handbook.api.call("PUT", f"{handbook.path}/questions", {"questions": questions})

    result = handbook.api.call("POST", f"{handbook.path}/evaluate")

    assert {mode: scores["ndcg@10"] for mode, scores in result["scores"].items()} == {
        "hybrid": 1,
        "dense": 1,
        "keyword": Decimal("0.5"),
    }
    assert result["questions"][1]["ranks"] == {"hybrid": 1, "dense": 1, "keyword": None}

    handbook.api.call("PUT", f"{handbook.path}/questions", {"questions": [{"text": "해지", "document": "계약서"}]})
    assert "“계약서”, which is not here" in handbook.api.post(f"{handbook.path}/evaluate").json()["error"]["message"]


def test_the_one_passage_with_a_rare_code_comes_first_though_its_meaning_is_far(api, server):
    collection = Collection(api, **embedding_server.connect(api, server))
    near = {f"near {n}": "cat " * (n // 20) + "dog " * (n % 20) for n in range(1, 70)}
    collection.add(near | {"wanted": "fish " * 99 + "ZX9041"})

    best = collection.search("zx9041")[0]

    assert (best["document"], best["keyword_rank"], best["dense_rank"]) == ("wanted", 1, None)


def test_a_query_that_names_a_section_gets_it_from_its_start(collection):
    opening = "제9조(위약금) " + "고객이 계약 기간 안에 해지하면 남은 기간에 따라 정한 금액을 낸다. " * 10
    closing = "위약금을 줄일 사유와 위약금의 납부 방법, 위약금의 한도는 따로 정한다. " * 8
    collection.add({"약관": f"{opening}\n\n{closing}\n제10조(분쟁) 법원에서 다툰다."})

    assert not collection.search("위약금", mode="keyword")[0]["text"].startswith("제9조")
    assert collection.search("위약금", limit=1)[0]["text"].startswith("제9조")
    assert "납부 방법" in collection.search("위약금 납부 방법")[0]["text"]
