"""Retries, time limits, cancelling and resuming."""

from decimal import Decimal

import pytest

from tests.harness import HANG_UP, Flow, Reply

QUICK_RETRY = {"retry": {"times": 2, "delay": 0.01}}


@pytest.mark.parametrize(
    ("method", "reply", "calls", "uncertain"),
    [
        ("GET", 503, 3, False),
        ("GET", 404, 1, False),
        ("PUT", HANG_UP, 3, False),
        ("POST", HANG_UP, 1, True),
        ("POST", 429, 3, False),
    ],
)
def test_only_what_is_transient_and_safe_to_repeat_is_retried(api, server, method, reply, calls, uncertain):
    run = api.run(Flow().add("call", "http.request", QUICK_RETRY, method=method, url=server.on("/call", reply)))

    assert (run["status"], len(api.steps(run, node="call"))) == ("failed", calls)
    assert (run["error"]["code"] == "step.uncertain") == uncertain
    assert method != "POST" or server.count() == calls


@pytest.mark.parametrize(("method", "code"), [("GET", "step.timeout"), ("POST", "step.uncertain")])
def test_a_call_that_hangs_meets_its_time_limit(api, server, method, code):
    url = server.on("/call", Reply({}, hold=server.hold()))
    run = api.run(Flow().add("call", "http.request", {"timeout": 0.5, "retry": 0}, method=method, url=url))

    assert (run["error"]["code"], "0.5 s" in run["error"]["message"]) == (code, True)


def test_cancel_aborts_a_call_in_flight_and_says_it_may_have_happened(api, server):
    flow = Flow().add("send", "http.request", method="POST", url=server.on("/send", Reply({}, hold=server.hold())))
    run = api.start(flow.add("next", "http.request", url=server.on("/next")))
    server.wait_for("/send", 1)

    api.call("POST", f"/runs/{run['id']}/cancel")

    step = api.step(api.wait(run, "cancelled"), "send")
    assert (step["status"], step["error"]["code"], server.count("/next")) == ("cancelled", "step.uncertain", 0)


def test_cancelling_a_waiting_run_ends_its_steps_and_its_stream(api):
    run = api.wait(api.start(Flow().add("pause", "wait", seconds=600)), "waiting")
    events = api.events(run)
    next(events)

    assert api.call("POST", f"/runs/{run['id']}/cancel")["status"] == "cancelled"
    assert list(events)[-1]["data"]["status"] == api.step(run, "pause")["status"] == "cancelled"


def test_a_final_state_never_changes(api):
    run = api.run(Flow().output(a=1))

    assert api.call("POST", f"/runs/{run['id']}/cancel") == run


def test_a_fixed_run_resumes_at_its_failed_node_without_repeating_calls(api, server):
    def flow(last):
        paid = server.on("/paid", {"amount": Decimal("1.10")})
        looped = Flow().add("paid", "http.request", method="POST", url=paid, body={"at": "{{ now() }}"})
        looped.add("loop", "for_each", items=[1, 0], concurrency=1, collect="{{ last.v }}")
        looped.add("each", "http.request", parent="loop", method="POST", url=server.on("/each"))
        return looped.add("last", "set", parent="loop", values={"v": last}).output(v="{{ loop.results }}")

    workflow = api.publish(flow("{{ paid.body.amount / loop.item }}"))
    failed = api.run(workflow)
    api.call("PUT", f"/workflows/{workflow}", {"revision": 1, "document": flow("{{ paid.body.amount * loop.item }}")})
    api.publish(workflow)

    resumed, again = (api.call("POST", f"/runs/{failed['id']}/resume", {"use": "published"}, wait=30) for _ in range(2))

    assert (resumed["resumed_from"], resumed["outputs"]) == (failed["id"], {"v": [Decimal("1.10"), 0]})
    assert (server.count("/paid"), server.count("/each"), again["id"]) == (1, 2, resumed["id"])
    assert api.step(resumed, "paid")["origin"] == "reused"
    assert api.call("GET", f"/runs/{failed['id']}") == failed


def test_resuming_does_not_repeat_an_effect_that_would_be_just_the_same(api, server):
    flow = Flow().add("loop", "for_each", items=[1], on_item_error="continue")
    flow.add("source", "http.request", parent="loop", url=server.on("/source", 404, 410))
    flow.add("post", "http.request", method="POST", url=server.on("/post"), body={"gaps": "{{ len(loop.failed) }}"})
    failed = api.run(flow.add("mail", "http.request", method="POST", url=server.on("/mail", 400, {})))

    assert api.call("POST", f"/runs/{failed['id']}/resume", {}, wait=30)["status"] == "succeeded"
    assert [server.count(path) for path in ("/source", "/post", "/mail")] == [2, 1, 2]
