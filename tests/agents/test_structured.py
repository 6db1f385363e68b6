"""Classify, extract and answer from passages."""

from decimal import Decimal

import pytest

from apps.agents.citations import check_citations
from apps.agents.fields import AnswerField, read_answer
from apps.workflows.sdk import TransientError
from tests.agents.model_server import Say
from tests.agents.test_prompt import QUICK, streamed
from tests.harness import Flow

pytestmark = pytest.mark.profile("embedded")

PASSAGES = [
    {"document": "rules.pdf", "page": 3, "text": "대통령의 임기는\n5년으로 하며, 중임할 수 없다."},
    "Refunds take five days.",
]


def test_only_the_chosen_class_runs(api, model, connection):
    model.script(Say({"label": "Shipping"}), Say({"label": " 환불 "}))
    classes = [{"name": "환불", "description": "Money back"}, {"name": "other"}]
    flow = Flow().add("intent", "llm.classify", QUICK, connection=connection, text="돈 돌려줘", classes=classes)
    flow.add("refund", "template", after="intent.환불", text="{{ intent.label }}")
    flow.add("other", "template", after="intent.other", text="other")

    run = api.run(flow)

    assert api.step(run, "refund")["outputs"] == {"text": "환불"}
    assert api.step(run, "other")["status"] == "skipped"
    assert "Money back" in model.requests[0].system


def test_extracted_fields_are_the_nodes_outputs(api, model, connection):
    model.script(Say('{"total": 1200.50, "due": "2027-01-31", "po": null}'))
    fields = [{"name": "total", "type": "number"}, {"name": "due", "type": "date"}, {"name": "po", "optional": True}]
    flow = Flow().add("bill", "llm.extract", connection=connection, text="An invoice", fields=fields)

    outputs = api.outputs(flow.output(twice="{{ bill.total * 2 }}", due="{{ bill.due }}", po="{{ bill.po }}"))

    assert outputs == {"twice": Decimal("2401.00"), "due": "2027-01-31", "po": None}


@pytest.mark.parametrize(
    ("fields", "field"),
    [([{"name": "a"}, {"name": "A"}], "fields.1.name"), ([{"name": "a", "type": "choice"}], "fields.0.choices")],
)
def test_faulty_fields_show_before_the_run(api, fields, field):
    problems = api.call("POST", "/validate", Flow().add("x", "llm.extract", text="x", fields=fields))["problems"]

    assert [problem["field"] for problem in problems] == [field]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        *[("number", "true"), ("number", '"5"'), ("number", "1e999999"), ("integer", "1.5"), ("boolean", "1")],
        *[("date", '"2027-02-30"'), ("text", "null"), ("text", "5"), ("list", "[1]"), ("choice", '"c"')],
    ],
)
def test_a_value_of_another_type_is_a_bad_answer(kind, value):
    with pytest.raises(TransientError, match="“x”"):
        read_answer(f'{{"x": {value}}}', [AnswerField(name="x", type=kind, choices=["a", "b"])])


def answering(connection, passages=PASSAGES):
    flow = Flow().add("qa", "llm.answer", QUICK, connection=connection, question="임기는?", passages=passages)
    return flow.output(qa="{{ qa }}")


def test_an_answer_with_a_false_citation_is_asked_for_again(api, model, connection):
    model.script(Say("5년입니다 [3]."), Say("5년입니다 [1]."))

    answer = api.outputs(answering(connection))["qa"]

    assert answer == {"text": "5년입니다 [1].", "found": True, "citations": [{**PASSAGES[0], "number": 1}]}
    assert "[2] Refunds take five days." in model.requests[0].prompt


def test_not_found_is_said_in_the_questions_language_and_its_marker_never_streams(api, model, connection):
    model.script(Say(["NOT", "_FO", "UND"], delay=0.3))

    events = list(api.events(api.start(answering(connection))))

    assert events[-1]["data"]["outputs"]["qa"] == {
        "text": "문서에서 답을 찾지 못했습니다.",
        "found": False,
        "citations": [],
    }
    assert "NOT" not in str(streamed(events))


def test_no_passages_need_no_call(api, model, connection):
    assert (api.outputs(answering(connection, []))["qa"]["found"], model.requests) == (False, [])


TEXTS = [PASSAGES[0]["text"], PASSAGES[1], "Third."]


@pytest.mark.parametrize(
    ("answer", "cited"),
    [("In [2019] so [2][1].", [2, 1]), ("So [1-3].", [1, 2, 3]), ("“임기는 5년으로 … 중임할 수 없다” [1, 3]", [1, 3])],
)
def test_citations_are_read_as_models_write_them(answer, cited):
    assert check_citations(answer, TEXTS) == cited


@pytest.mark.parametrize(
    "answer", ["Five days.", "So [0].", '"Refunds take ten days" [2]', '"Refunds take five days" [1]']
)
def test_missing_unknown_and_misquoted_citations_are_caught(answer):
    with pytest.raises(TransientError):
        check_citations(answer, TEXTS)
