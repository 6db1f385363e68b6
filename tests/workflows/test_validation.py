import pytest

from apps.workflows.engine.compiler import compile_document
from apps.workflows.engine.document import Document
from tests.harness import Flow

SEND = {"method": "POST", "url": "https://example.com"}


def problems(flow):
    return sorted((p.node, p.code, p.field) for p in compile_document(Document.model_validate(flow)).problems)


def test_every_problem_is_reported_at_once_with_its_node_and_field(api):
    flow = Flow().add("odd", "templat").add("ref", "template", text="{{ nobody.text }}")
    flow.add("bad", "wait", seconds="soon").add("x", "template", text="").add("y", "template", text="").edge("y", "x")
    before = len(api.items("/workflows"))

    response = api.post("/workflows", json=flow)

    found = {(p["node"], p["code"], p["field"]) for p in response.json()["problems"]}
    assert response.status_code == 422
    assert found - {("x", "graph.cycle", None), ("y", "graph.cycle", None)} == {
        ("odd", "node.unknown_type", "type"),
        ("ref", "reference", "text"),
        ("bad", "parameter", "seconds"),
    }
    assert len(found) == 4
    assert len(api.items("/workflows")) == before


@pytest.mark.parametrize(
    ("flow", "expected"),
    [
        (Flow().add("a", "template", text="").add("b", "template", after="start", text="{{ a.text }}"), "reference"),
        (Flow().add("a", "template", text="").add("b", "template", text="{{ a.txt }}"), "reference"),
        (Flow().add("b", "template", text="{{ b.text }}"), "reference"),
        (Flow().add("b", "template", text="{{ start.missing }}"), "reference"),
        (Flow().add("b", "template", text="{{ 1 + }}"), "expression"),
        (Flow().add("b", "template", text="{{ 1"), "expression"),
        (Flow().add("b", "template"), "parameter"),
        (Flow().add("b", "template", text="{{ 1 }}", txet=""), "parameter"),
        (Flow().add("b", "if", condition="start.n > 3"), "parameter"),
        (Flow().add("b", "switch", cases=[3]), "parameter"),
        (Flow().add("b", "if", condition=True).add("c", "template", text=""), "edge.unknown_port"),
        (Flow().add("b", "template", text="").edge("b", "ghost"), "edge.unknown_node"),
        (Flow().add("b", "template", text="").add("b", "template", after=[], text=""), "node.id"),
        (Flow().add("b", "template", {"version": 9}, text=""), "node.unknown_type"),
        (Flow().add("b", "template", parent="b", text=""), "node.parent"),
        (Flow().add("b", "start", after=[]), "graph.start"),
        (Flow().add("b", "http.request", after=[], **SEND), "graph.unconnected"),
        (
            Flow().add("l", "for_each", items=[]).add("b", "template", parent="l", after="start", text=""),
            "edge.crosses_loop",
        ),
        (Flow().add("l", "for_each", items=[]).add("in_", "set", parent="l").output("b", v="{{ in_ }}"), "reference"),
        (Flow().add("l", "for_each", items=[]).add("b", "template", parent="l", text="{{ l.results }}"), "reference"),
        (Flow().add("b", "for_each", items="{{ b.item }}"), "reference"),
    ],
)
def test_one_fault_gives_one_problem(flow, expected):
    assert [problem[:2] for problem in problems(flow)] == [("b", expected)]


def gated(join=None):
    flow = Flow().add("data", "template", text="x").add("gate", "approval", title="Send?")
    return flow.add("send", "http.request", {"join": join}, after=["gate.approved", "data"], **SEND)


def test_an_effect_that_could_go_around_its_gate_needs_a_join_rule():
    assert problems(gated()) == [("send", "graph.gate_bypassed", "join")]
    assert problems(gated("all")) == problems(gated("any")) == []


def test_the_way_around_a_gate_is_found_before_the_effect_and_into_loops():
    flow = Flow().add("gate", "if", condition=True).add("text", "template", after=["gate.true", "start"], text="")
    flow.add("loop", "for_each", items=[1]).add("send", "http.request", parent="loop", **SEND)

    assert problems(flow) == [("text", "graph.gate_bypassed", "join")]


def test_branches_that_rejoin_before_an_effect_are_no_way_around():
    flow = Flow().add("one", "if", condition=True).add("two", "if", after="one.true", condition=True)
    flow.add("send", "http.request", after=["one.false", "two.true", "two.false"], **SEND)

    assert problems(flow) == []


def test_a_failure_branch_that_shares_an_effect_with_a_gate_is_no_way_around():
    flow = Flow().add("call", "http.request", url="https://example.com").add("gate", "if", condition=True)
    flow.add("alert", "http.request", after=["call.error", "gate.false"], **SEND)

    assert problems(flow) == []
