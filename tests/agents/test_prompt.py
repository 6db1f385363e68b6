import threading
from decimal import Decimal

import pytest

from tests.agents.model_server import API_KEY, MODEL, Fail, Say
from tests.harness import Flow, wait_until

QUICK = {"retry": {"times": 2, "delay": 0}}
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
embedded = pytest.mark.profile("embedded")


def asking(connection, options=QUICK, **params):
    flow = Flow().add("ask", "llm.prompt", options, **{"connection": connection, "prompt": "안녕", **params})
    return flow.output(text="{{ ask.text }}", data="{{ ask.data }}", truncated="{{ ask.truncated }}")


def streamed(events):
    """The text of each attempt."""
    texts = {}
    for event in events:
        if event["event"] == "delta":
            attempt = event["data"]["attempt"]
            texts[attempt] = texts.get(attempt, "") + event["data"]["text"]
    return texts


@pytest.mark.parametrize("kind", ["openai", "anthropic", "gemini"])
def test_a_prompt_is_answered_and_its_cost_recorded(api, connect, kind):
    run = api.run(asking(connect(kind)))

    assert run["outputs"]["text"] == "You said: 안녕"
    assert (run["tokens"], run["cost"]) == (15, Decimal("0.00007"))
    assert api.step(run, "ask")["usage"] == {"input_tokens": 10, "output_tokens": 5, "cost": Decimal("0.00007")}


def test_text_reaches_the_socket_before_the_answer_ends(api, model, connection):
    model.script(Say(["첫 ", "조각"], hold=(hold := threading.Event())))
    text = ""

    for event in api.socket_events(api.start(asking(connection))):
        text += event["data"]["text"] if event["event"] == "delta" else ""
        if text == "첫 조각":
            hold.set()

    assert (text, event["data"]["outputs"]["text"]) == ("첫 조각", "첫 조각")


def test_a_cut_stream_is_tried_again_without_doubled_text_and_both_calls_count(api, model, connection):
    model.script(Say("Hello, wor", ending="cut"), Say("Hello, world", hold=(hold := threading.Event())))
    events = []

    for event in api.events(api.start(asking(connection))):
        events.append(event)
        if streamed(events).get(2):
            hold.set()

    assert streamed(events) == {1: "Hello, wor", 2: "Hello, world"}
    assert events[-1]["data"]["outputs"]["text"] == "Hello, world"
    assert events[-1]["data"]["tokens"] > 15


def test_a_429_is_waited_out(api, model, connection):
    model.script(Fail(429, retry_after=0.3))

    run = api.run(asking(connection))

    first, second = api.steps(run, node="ask")
    assert (first["error"]["code"], second["status"], run["tokens"]) == ("rate_limited", "succeeded", 15)


def test_a_model_that_hangs_is_hung_up_on_and_asked_again(api, model, connection):
    model.script(Say("Never", hold=threading.Event()))

    assert api.outputs(asking(connection, {**QUICK, "timeout": 2}))["text"] == "You said: 안녕"
    wait_until(lambda: model.abandoned >= 1, "the first call to be closed")


@embedded
@pytest.mark.parametrize("ending", ["refused", "truncated"])
def test_a_refused_or_truncated_answer_fails_at_once_and_is_paid_for(api, model, connection, ending):
    model.script(Say("I cannot", ending=ending))

    run = api.run(asking(connection))

    assert (run["error"]["code"], run["tokens"], len(model.requests)) == (f"model.{ending}", 15, 1)


@embedded
def test_a_truncated_answer_can_be_kept(api, model, connection):
    model.script(Say("Once upon", ending="truncated"))

    outputs = api.outputs(asking(connection, keep_truncated=True, max_tokens=2))

    assert (outputs["text"], outputs["truncated"], model.requests[0].body["max_tokens"]) == ("Once upon", True, 2)


@embedded
def test_fields_are_checked_and_keep_every_digit(api, model, connection):
    model.script(Say({"금액": "많이"}), Say("Sure!"), Say('```json\n{"금액": 12345678901234567.89, "extra": 1}\n```'))

    outputs = api.outputs(asking(connection, fields=[{"name": "금액", "type": "number"}]))

    assert outputs["data"] == {"금액": Decimal("12345678901234567.89")}
    assert model.requests[0].schema["properties"] == {"금액": {"type": "number"}}


@embedded
@pytest.mark.parametrize("kind", ["openai", "anthropic", "gemini"])
def test_an_image_goes_by_the_type_of_its_bytes(api, model, connect, kind):
    api.outputs(asking(connect(kind), images=api.upload("scan.jpg", PNG)))

    assert model.requests[0].images == ["image/png"]


@embedded
def test_another_file_is_not_sent_as_an_image(api, model, connection):
    run = api.run(asking(connection, images=api.upload("scan.png", b"%PDF-1.7")))

    assert (run["error"]["field"], model.requests) == ("images", [])


@embedded
def test_a_table_in_a_prompt_is_whole_or_refused(api, model, connection):
    flow = Flow().add("many", "table.sql", query="select 1000 + range as n from range(80)")

    run = api.run(flow.add("ask", "llm.prompt", connection=connection, prompt="{{ many.table }}"))

    assert "1079" in model.requests[0].prompt if model.requests else run["status"] == "failed"


@embedded
def test_a_key_that_the_provider_echoes_is_hidden(api, model, connection):
    model.script(Fail(400, f"Bad request from {API_KEY}"))

    run = api.run(asking(connection))

    assert "Bad request" in run["error"]["message"]
    assert API_KEY not in str([run, api.steps(run)])


@embedded
def test_an_editors_base_url_passes_the_egress_guard(install, model):
    editor = install(env={"XGEN_EGRESS_ALLOW": ""}).client("editor", "mina")
    editor.call("POST", "/connections", model.connection())

    run = editor.run(asking("model", model=MODEL))

    assert run["error"]["code"].startswith("egress")
    assert not editor.get("/models").is_success
    assert model.requests == []


@embedded
def test_with_no_connection_a_node_says_how_to_add_one_and_with_one_it_uses_it(xgen, connect):
    newcomer = xgen.client("editor", "model-newcomer")
    assert "Connections page" in newcomer.run_draft(asking(""))["error"]["message"]

    connect(client=newcomer)
    workflow = newcomer.publish(asking(""))
    assert newcomer.outputs(workflow)["text"] == "You said: 안녕"
    assert newcomer.call("GET", "/models") == {"items": [MODEL, "scripted-2"], "default_model": MODEL}

    connect(client=newcomer)
    assert newcomer.run_draft(asking(""))["error"]["field"] == "connection"
    assert newcomer.run(workflow)["status"] == "succeeded"  # with the one that it was published with


def three_calls(connection, **settings):
    flow = Flow()
    for name in ("a", "b", "c"):
        flow.add(name, "llm.prompt", connection=connection, prompt=name)
    return {**flow, "settings": settings}


@pytest.mark.parametrize("budget", [{"token_budget": 20}, {"cost_budget": Decimal("0.0001")}])
def test_a_budget_stops_new_calls_and_a_higher_one_goes_on_without_repeating(api, model, connection, budget):
    stopped = api.run(three_calls(connection, **budget))
    assert (stopped["error"]["node"], len(model.requests)) == ("c", 2)

    resumed = api.call("POST", f"/runs/{stopped['id']}/resume", {name: value * 10 for name, value in budget.items()})

    api.wait(resumed, "succeeded")
    assert [asked.prompt for asked in model.requests] == ["a", "b", "c"]


@embedded
def test_a_budget_in_money_needs_a_price(api, model, connect):
    run = api.run(three_calls(connect(prices=[]), cost_budget=5))

    assert ("no price" in run["error"]["message"], model.requests) == (True, [])


@embedded
def test_a_server_that_reports_no_usage_still_spends_the_budget(api, model, connection):
    model.respond = lambda asked: Say("word " * 40, usage=None)

    assert api.run(three_calls(connection, token_budget=20))["error"]["node"] == "b"


@embedded
def test_an_empty_answer_is_asked_for_again(api, model, connection):
    model.script(Say(" \n"), Say("Hello"))
    flow = Flow().add("ask", "llm.prompt", {"retry": {"delay": 0}}, connection=connection, prompt="Hi")

    assert api.outputs(flow.output(text="{{ ask.text }}")) == {"text": "Hello"}
