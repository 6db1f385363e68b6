import threading
from decimal import Decimal

import pytest

from apps.common import exact_json
from tests.agents.model_server import MODEL, Fail, Say
from tests.harness import HANG_UP, Flow, wait_until

embedded = pytest.mark.profile("embedded")


def agent(connection, *tools, settings=None, **params):
    flow = Flow().add("agent", "agent", connection=connection, prompt="Do it.", tools=list(tools), **params)
    return {**flow.output(text="{{ agent.text }}", calls="{{ agent.calls }}"), "settings": settings or {}}


def tool(api, name, flow, **more):
    return {"kind": "workflow", "workflow": api.publish({**flow, "name": name}), **more}


def doubler(api):
    return tool(api, "double", Flow(금액="number").output(twice="{{ start.금액 * 2 }}"))


def payer(api, server, *replies, **more):
    url = server.on("/pay", *(replies or [{"paid": True}]))
    flow = Flow(to="text").add("post", "http.request", method="POST", url=url, body="{{ start.to }}")
    return tool(api, "pay", flow.output(receipt="{{ post.body }}"), **more)


def decide(api, run, approve, comment=""):
    api.wait(run, "waiting")
    [approval] = wait_until(lambda: api.items("/approvals", run=run["id"], outcome="pending"), "an approval")
    api.call("POST", f"/approvals/{approval['id']}/decide", {"approve": approve, "comment": comment})
    return approval


@pytest.mark.parametrize("kind", ["openai", "anthropic", "gemini"])
def test_an_agent_calls_a_workflow_and_answers(api, model, connect, kind):
    model.script(Say(calls=[("double", {"argument_1": 0.1}), ("double", {"argument_1": 21})]), Say("42입니다."))

    run = api.run(agent(connect(kind), doubler(api)))

    assert run["outputs"]["text"] == "42입니다."
    assert run["outputs"]["calls"][0] == {
        "tool": "double",
        "arguments": {"금액": Decimal("0.1")},
        "failed": False,
    }
    assert [exact_json.loads(result) for result in model.requests[1].results] == [
        {"twice": Decimal("0.2")},
        {"twice": 42},
    ]
    assert "금액" in model.requests[0].tools["double"]["properties"]["argument_1"]["description"]
    assert run["tokens"] == 30
    assert {"agent:turn1", "agent:call2", "agent:call3", "agent:turn2"} <= {step["path"] for step in api.steps(run)}


@embedded
def test_the_model_hears_of_its_mistakes_and_of_a_tools_failure(api, model, connection):
    broken = tool(api, "broken", Flow().add("no", "fail", message="Out of stock"))
    model.script(
        Say(calls=[("triple", {}), ("double", '{"argu'), ("double", {"argument_1": []}), ("broken", "")]), Say("Sorry.")
    )

    assert api.outputs(agent(connection, doubler(api), broken))["text"] == "Sorry."
    for result, wanted in zip(
        model.requests[1].results, ["no such tool", "JSON object", "number", "Out of stock"], strict=True
    ):
        assert wanted in result


@embedded
def test_a_failed_turn_is_retried_without_repeating_the_tool(api, model, connection, server):
    model.script(
        Say(calls=[("pay", {"to": "Mina"})]), Fail(429, retry_after=0), Say("Paid", ending="cut"), Say("Paid.")
    )

    assert api.outputs(agent(connection, payer(api, server, approval="never")))["text"] == "Paid."
    assert server.count("/pay") == 1


@embedded
def test_the_step_limit_stops_a_loop(api, model, connection):
    model.respond = lambda asked: Say(calls=[("double", {"argument_1": 1})])

    run = api.run(agent(connection, doubler(api), max_steps=3))

    assert (run["error"]["code"], len(model.requests)) == ("agent.step_limit", 3)


def test_an_effect_waits_for_approval_and_a_rejected_one_never_happens(api, model, connection, server):
    model.script(Say(calls=[("pay", {"to": "Mina"})]), Say(calls=[("pay", {"to": "Jun"})]), Say("One paid."))
    run = api.start(agent(connection, payer(api, server)))
    api.wait(run, "waiting")
    assert server.count("/pay") == 0

    assert decide(api, run, True)["details"] == {"to": "Mina"}
    assert decide(api, run, False, "Not Jun")["details"] == {"to": "Jun"}

    assert api.wait(run, "succeeded")["outputs"]["text"] == "One paid."
    assert (server.count("/pay"), len(model.requests)) == (1, 3)
    assert "Not Jun" in model.requests[2].results[1]


@embedded
def test_an_approval_within_a_tool_pauses_the_agent_too(api, model, connection):
    signed = tool(
        api,
        "sign",
        Flow()
        .add("ok", "approval", title="Sign?")
        .add("done", "template", after="ok.approved", text="signed")
        .output(x="{{ done.text }}"),
        approval="never",
    )
    model.script(Say(calls=[("sign", {})]), Say("Signed."))
    run = api.start(agent(connection, signed))

    decide(api, run, True)

    assert api.wait(run, "succeeded")["outputs"]["text"] == "Signed."
    assert model.requests[1].results == ['{"x":"signed"}']


@embedded
def test_an_effect_that_may_have_happened_is_left_to_a_person(api, model, connection, server):
    model.script(Say(calls=[("pay", {"to": "Mina"})]))

    run = api.run(agent(connection, payer(api, server, HANG_UP, approval="never")))

    assert (run["error"]["code"], server.count("/pay"), len(model.requests)) == ("step.uncertain", 1, 1)


def test_a_resumed_agent_repeats_no_call_and_no_approval(api, model, connection, server):
    model.script(Say(calls=[("pay", {"to": "Mina"})]), Say("Paid."))
    run = api.start(agent(connection, payer(api, server), settings={"token_budget": 10}))
    decide(api, run, True)
    assert api.wait(run)["error"]["code"] == "run.budget"

    resumed = api.call("POST", f"/runs/{run['id']}/resume", {"token_budget": 1000})

    assert api.wait(resumed, "succeeded", "waiting")["outputs"]["text"] == "Paid."
    assert (server.count("/pay"), len(model.requests)) == (1, 2)


def test_after_a_kill_it_goes_on_from_its_last_tool_call(install, model, server):
    xgen = install("web", "worker", env={"XGEN_LEASE_SECONDS": 2})
    api = xgen.client()
    api.call("POST", "/connections", model.connection(default_model=MODEL))
    model.script(Say(calls=[("pay", {"to": "Mina"})]), Say("Pa", hold=threading.Event()), Say("Paid."))
    run = api.start(agent("model", payer(api, server, approval="never")))
    wait_until(lambda: len(model.requests) == 2, "the second turn")

    xgen.worker.kill()
    xgen.worker.start()

    assert api.wait(run, "succeeded")["outputs"]["text"] == "Paid."
    assert (server.count("/pay"), len(model.requests)) == (1, 3)
    assert model.requests[2].turns == model.requests[1].turns


@pytest.mark.full
@embedded
def test_nothing_is_traced_even_if_the_environment_asks(install, model, server):
    address = server.on("/runs/multipart", {}).removesuffix("/runs/multipart")
    xgen = install(env={"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": address, "LANGSMITH_API_KEY": "key"})
    xgen.client().call("POST", "/connections", model.connection(default_model=MODEL))

    xgen.client().outputs(agent("model"))
    xgen.stop()

    assert (server.count("/info"), server.count("/runs/multipart")) == (0, 0)
