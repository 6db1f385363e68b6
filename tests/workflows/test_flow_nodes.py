from datetime import UTC, datetime, timedelta

import pytest

from tests.harness import Flow, Reply, wait_until

QUICK_RETRY = {"retry": {"times": 2, "delay": 0.01}}


def test_loops_nest_and_inner_state_starts_fresh(api):
    flow = Flow().add("teams", "for_each", items=["a", "b", "c"], collect="{{ members.results }}")
    flow.add("members", "for_each", parent="teams", items=[1, 2], collect="{{ name.text }}")
    flow.add("name", "template", parent="members", text="{{ teams.item }}{{ members.item }}")
    run = api.run(flow.output(names="{{ teams.results }}"))

    assert run["outputs"] == {"names": [["a1", "a2"], ["b1", "b2"], ["c1", "c2"]]}
    assert {step["path"] for step in api.steps(run, node="name")} == {
        f"teams:{team}/members:{member}" for team in range(3) for member in range(2)
    }


@pytest.mark.parametrize("count", [500, 0])
def test_what_follows_a_loop_runs_once_after_its_last_item(api, server, count):
    flow = Flow().add("loop", "for_each", items=list(range(count)), collect="{{ twice.n }}")
    flow.add("twice", "set", parent="loop", values={"n": "{{ loop.item * 2 }}"})
    api.outputs(
        flow.add("tell", "http.request", method="POST", url=server.on("/tell"), body={"all": "{{ loop.results }}"})
    )

    assert [request.json for request in server.seen("/tell")] == [{"all": list(range(0, count * 2, 2))}]


def test_results_keep_their_order_and_concurrency_is_bounded(api, server):
    url = server.on("/item", lambda request: Reply(request.query, delay=0.1 - int(request.query["n"]) / 100))
    flow = Flow().add("loop", "for_each", items=list(range(9)), concurrency=3, collect="{{ call.body.n }}")
    flow.add("call", "http.request", parent="loop", url=url + "?n={{ loop.item }}")

    assert api.outputs(flow.output(all="{{ loop.results }}")) == {"all": list("012345678")}
    assert server.most_at_once in (2, 3)


def test_every_attempt_in_a_loop_has_a_final_status_and_its_inputs(api, server):
    server.on("/flaky", 503, {})
    server.on("/broken", 404)
    flow = Flow().add("loop", "for_each", items=["flaky", "broken"], concurrency=1)
    run = api.run(flow.add("call", "http.request", QUICK_RETRY, parent="loop", url=server.url + "/{{ loop.item }}"))

    attempts = [(s["path"], s["attempt"], s["status"], s["inputs"]["url"]) for s in api.steps(run, node="call")]
    assert attempts == [
        ("loop:0", 1, "failed", f"{server.url}/flaky"),
        ("loop:0", 2, "succeeded", f"{server.url}/flaky"),
        ("loop:1", 1, "failed", f"{server.url}/broken"),
    ]
    assert (run["error"]["node"], run["error"]["path"], api.step(run, "loop")["status"]) == ("call", "loop:1", "failed")


def test_failed_items_take_their_own_port_and_only_they_are_retried(api, server):
    server.on("*", {})
    server.on("/b", 404, {})
    flow = Flow().add("loop", "for_each", items=["a", "b", "c"], collect="{{ loop.item }}")
    flow.add("call", "http.request", parent="loop", method="POST", url=server.url + "/{{ loop.item }}")
    flow.output(good="{{ loop.results }}").output("bad", after="loop.failed", bad="{{ column(loop.failed, 'item') }}")
    run = api.run(flow)

    retried = api.call("POST", f"/runs/{run['id']}/resume", {}, wait=30)

    assert (run["outputs"], api.step(run, "loop")["partial"]) == ({"good": ["a", "c"], "bad": ["b"]}, True)
    assert retried["outputs"] == {"good": ["a", "b", "c"]}
    assert [server.count(f"/{item}") for item in "abc"] == [1, 2, 1]


def test_a_loop_over_a_table_gets_every_row_not_its_preview(api, tmp_path):
    (path := tmp_path / "n.csv").write_text("n\n" + "\n".join(map(str, range(120))))
    flow = Flow(file="file").add("read", "table.read", file="{{ start.file }}")
    flow.add("loop", "for_each", items="{{ read.table }}", collect="{{ loop.item.n }}")
    flow.output(looped="{{ sum(loop.results) }}", rows="{{ len(read.table.rows) }}", text="> {{ read.table }}")
    outputs = api.outputs(flow, file=path)

    assert (outputs["looped"], outputs["rows"], outputs["text"][-7:]) == (7140, 120, "| 119 |")


async def test_repeat_goes_on_until_its_condition_or_its_limit(run_flow):
    def doubling(limit):
        flow = Flow().add("r", "repeat", initial=1, collect="{{ step.n }}", until="{{ step.n > 20 }}", max_rounds=limit)
        return flow.add("step", "set", parent="r", values={"n": "{{ r.previous * 2 }}"}).output(all="{{ r.results }}")

    assert (await run_flow(doubling(5)))["outputs"] == {"all": [2, 4, 8, 16, 32]}
    assert (await run_flow(doubling(4)))["error"]["code"] == "loop.limit"


@pytest.mark.parametrize(("n", "expected"), [(200, "huge"), (20, "large"), (2, "other")])
async def test_switch_takes_the_first_case_and_merge_rejoins(run_flow, n, expected):
    cases = [{"name": "huge", "condition": "{{ start.n > 100 }}"}, {"name": "large", "condition": "{{ start.n > 10 }}"}]
    flow = Flow(n="number").add("size", "switch", cases=cases)
    for name, port in (("huge", "huge"), ("large", "large"), ("other", "otherwise")):
        flow.add(name, "template", after=f"size.{port}", text=name)
    flow.add("one", "merge", after=["huge", "large", "other"]).add("all", "merge", after=["start", "one"], mode="all")

    run = await run_flow(flow.output(one="{{ one.text }}", all="{{ all.values }}"), n=n)

    assert run["outputs"] == {"one": expected, "all": [{"n": n}, {"text": expected}]}


async def test_a_failure_can_leave_by_the_error_port(run_flow):
    flow = Flow().add("risky", "template", text="{{ 1 / 0 }}").add("fine", "template", text="fine")
    flow.output(after=["fine", "risky.error"], said="{{ first(fine.text, risky.error.message) }}")

    assert "divide by zero" in (await run_flow(flow))["outputs"]["said"]


async def test_a_wait_ends_at_its_time_and_at_once_if_that_is_past(run_flow):
    until = datetime.now(UTC) + timedelta(seconds=0.3)
    flow = Flow().add("past", "wait", until="2020-01-01T09:00").add("soon", "wait", until=until.isoformat())

    assert datetime.fromisoformat((await run_flow(flow))["ended_at"]) >= until


def test_a_sub_workflow_runs_within_its_callers_run(api):
    double = api.publish(Flow(n="number").output(n="{{ start.n * 2 }}"))
    flow = Flow().add("loop", "for_each", items=[1, 2], collect="{{ call.n }}")
    flow.add("call", "workflow.call", parent="loop", workflow=double, inputs={"n": "{{ loop.item }}"})

    assert api.outputs(flow.output(all="{{ loop.results }}")) == {"all": [2, 4]}
    assert api.items("/runs", workflow=double) == []


def test_a_workflow_that_calls_itself_stops_at_the_stated_depth(api):
    workflow = api.create(Flow())
    api.call(
        "PUT",
        f"/workflows/{workflow}",
        {"revision": 1, "document": Flow().add("me", "workflow.call", workflow=workflow)},
    )

    error = api.run(api.publish(workflow))["error"]

    assert (error["code"], "10 deep" in error["message"]) == ("workflow.too_deep", True)


def test_a_sub_workflow_must_be_shared_and_keeps_its_insides_private(xgen, api):
    inner = api.publish(Flow().add("secret", "template", text="recipe").output(v=1))
    editor = xgen.client("editor")
    outer = Flow().add("call", "workflow.call", workflow=inner).output(v="{{ call.v }}")
    assert editor.run_draft(outer)["error"]["code"] == "not_found"

    api.call("PUT", f"/shares/workflow/{inner}", {"shares": [{"user": None, "level": "use"}]})
    run = wait_until(lambda: (run := editor.run(outer))["status"] == "succeeded" and run)

    assert run["outputs"] == {"v": 1}
    assert "recipe" not in str(editor.steps(run))


def approval_flow(server, **params):
    flow = Flow().add("data", "template", text="x").add("gate", "approval", title="Send {{ data.text }}?", **params)
    flow.add(
        "send", "http.request", {"join": "all"}, after=["gate.approved", "data"], method="POST", url=server.on("/send")
    )
    return flow.output(
        after=["send", "gate.rejected", "gate.timeout"], outcome="{{ gate.outcome }}", by="{{ gate.by }}"
    )


@pytest.mark.parametrize("approve", [True, False])
def test_only_a_named_approver_decides_and_deciding_twice_counts_once(xgen, api, server, approve):
    approver = xgen.client("runner")
    run = api.wait(api.start(approval_flow(server, approvers=["runner"])), "waiting")
    [request] = approver.items("/approvals", outcome="pending", run=run["id"])
    path = f"/approvals/{request['id']}/decide"

    assert request["title"] == "Send x?"
    assert api.post(path, json={"approve": True}).status_code == 403
    assert [approver.post(path, json={"approve": v}).status_code for v in (approve, approve, not approve)] == [
        200,
        200,
        409,
    ]
    assert api.wait(run)["outputs"] == {"outcome": "approved" if approve else "rejected", "by": "runner"}
    assert server.count("/send") == approve
    assert [int(event["id"]) for event in api.events(run)] == list(range(len(list(api.events(run)))))


def test_an_approval_that_nobody_decides_leaves_by_its_timeout_port(api, server):
    run = api.run(approval_flow(server, timeout_hours=0.0001))
    [request] = api.items("/approvals", run=run["id"])

    assert run["outputs"] == {"outcome": "timeout", "by": None}
    assert api.post(f"/approvals/{request['id']}/decide", json={"approve": True}).status_code == 409


def test_a_decision_reaches_a_run_that_is_busy_elsewhere(api, server):
    hold = server.hold()
    run = api.start(
        approval_flow(server).add("slow", "http.request", after="start", url=server.on("/slow", Reply({}, hold=hold)))
    )
    [request] = wait_until(lambda: api.items("/approvals", run=run["id"]))

    api.call("POST", f"/approvals/{request['id']}/decide", {"approve": True})
    server.wait_for("/send", 1)
    hold.set()

    assert api.wait(run)["status"] == "succeeded"


def test_approvals_within_a_loop_are_decided_one_by_one(api):
    flow = Flow().add("loop", "for_each", items=["a", "b"], collect="{{ gate.outcome }}")
    run = api.start(
        flow.add("gate", "approval", parent="loop", title="{{ loop.item }}").output(all="{{ loop.results }}")
    )
    api.wait(run, "waiting")

    for request in api.items("/approvals", run=run["id"]):
        api.call("POST", f"/approvals/{request['id']}/decide", {"approve": request["title"] == "a"})

    assert api.wait(run)["outputs"] == {"all": ["approved", "rejected"]}


async def test_a_loop_that_collects_too_much_stops_early(run_flow):
    flow = Flow().add("loop", "for_each", items="{{ range(100000) }}", collect="{{ pad('', 9000000) }}")

    assert (await run_flow(flow))["error"]["code"] == "step.too_large"
