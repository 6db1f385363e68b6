"""Real processes, killed, frozen and stopped in mid-run."""

import pytest

from tests.harness import Flow, Reply, wait_until

QUICK = {"XGEN_LEASE_SECONDS": 3}


def held_once(server, path):
    """Its first call never answers, and later ones do at once."""
    return server.on(path, Reply({}, hold=server.hold()), {"ok": True})


def three_steps(server, name, method):
    flow = Flow().add("before", "http.request", method="POST", url=server.on(f"/{name}/before"))
    flow.add("cut", "http.request", method=method, url=held_once(server, f"/{name}/cut"))
    return flow.add("after", "http.request", method="POST", url=server.on(f"/{name}/after")).output(
        ok="{{ cut.body.ok }}"
    )


def counts(server, name):
    return [server.count(f"/{name}/{step}") for step in ("before", "cut", "after")]


def test_after_kill_9_each_run_goes_on_from_its_last_step(install, server):
    xgen = install("web", "worker", env=QUICK)
    api = xgen.client()
    nested = Flow().add("teams", "for_each", items=[0, 1, 2], concurrency=1, collect="{{ members.results }}")
    nested.add("members", "for_each", parent="teams", items=[0, 1], concurrency=1, collect="{{ call.body.n }}")
    nested.add(
        "call", "http.request", parent="members", method="PUT", url=server.url + "/m/{{ teams.item }}{{ members.item }}"
    )
    server.on("*", lambda request: {"n": request.path[-2:]})
    server.on("/m/11", Reply({}, hold=server.hold()), {"n": "11"})
    asking = (
        Flow()
        .add("gate", "approval", title="Go?")
        .add("send", "http.request", after="gate.approved", method="POST", url=server.on("/send"))
    )
    safe, unsafe = api.start(three_steps(server, "safe", "GET")), api.start(three_steps(server, "unsafe", "POST"))
    looping, waiting = api.start(nested.output(all="{{ teams.results }}")), api.wait(api.start(asking), "waiting")
    for path in ("/safe/cut", "/unsafe/cut", "/m/11"):
        server.wait_for(path, 1)
    cursor = next(e["id"] for e in api.events(safe) if e["data"].get("node") == "cut")

    xgen.worker.kill()
    xgen.worker.start()

    events = list(api.events(safe, cursor))
    assert [events[0]["event"], events[-1]["data"]["outputs"]] == ["snapshot", {"ok": True}]
    assert counts(server, "safe") == [1, 2, 1]
    assert [(s["attempt"], s["status"]) for s in api.steps(safe, node="cut")] == [(1, "failed"), (2, "succeeded")]

    error = api.wait(unsafe)["error"]
    assert (error["code"], error["node"], counts(server, "unsafe")) == ("step.uncertain", "cut", [1, 1, 0])
    assert api.call("POST", f"/runs/{unsafe['id']}/resume", {}, wait=60)["outputs"] == {"ok": True}
    assert counts(server, "unsafe") == [1, 2, 1]

    assert api.wait(looping)["outputs"] == {"all": [["00", "01"], ["10", "11"], ["20", "21"]]}
    assert [server.count(f"/m/{team}{member}") for team in range(3) for member in range(2)] == [1, 1, 1, 2, 1, 1]

    [request] = api.items("/approvals", run=waiting["id"])
    api.call("POST", f"/approvals/{request['id']}/decide", {"approve": True})
    assert (api.wait(waiting)["status"], server.count("/send")) == ("succeeded", 1)

    finished = [api.call("GET", f"/runs/{run['id']}") for run in (safe, unsafe)]
    xgen.restart()
    assert [api.call("GET", f"/runs/{run['id']}") for run in (safe, unsafe)] == finished


def test_sigterm_lets_an_effect_finish_and_hands_the_rest_over(install, server):
    xgen = install("web", "worker")
    api, hold = xgen.client(), server.hold()
    flow = Flow().add("send", "http.request", method="POST", url=server.on("/send", Reply({"n": 1}, hold=hold)))
    flow.add("next", "http.request", method="POST", url=server.on("/next")).output(n="{{ send.body.n }}")
    run = api.start(flow.add("pause", "wait", after="start", seconds=2))
    server.wait_for("/send", 1)

    xgen.worker.signal(15)
    wait_until(lambda: "Handing over" in xgen.worker.log)
    hold.set()

    assert (xgen.worker.wait(), server.count("/next")) == (0, 0)
    xgen.worker.start()
    assert api.wait(run)["outputs"] == {"n": 1}
    assert (server.count("/send"), server.count("/next")) == (1, 1)


@pytest.mark.profile("cluster")
def test_the_survivor_of_three_workers_takes_over_and_a_late_one_writes_nothing(install, server):
    xgen = install("web", "worker", env=QUICK)
    api, hold = xgen.client(), server.hold()
    flow = Flow().add(
        "read",
        "http.request",
        url=server.on("/read", Reply({"by": "late"}, hold=hold), Reply({}, hold=server.hold()), {"by": "survivor"}),
    )
    run = api.start(
        flow.add("send", "http.request", method="POST", url=server.on("/send")).output(by="{{ read.body.by }}")
    )
    server.wait_for("/read", 1)

    xgen.worker.pause()
    second = xgen.process("worker", "second").start()
    server.wait_for("/read", 2)
    second.kill()
    third = xgen.process("worker", "third").start()
    ended, steps = api.wait(run), api.steps(run)
    third.kill()
    hold.set()
    xgen.worker.resume()

    assert api.outputs(Flow().add("pause", "wait", seconds=1).output(awake=True)) == {"awake": True}
    assert (ended["outputs"], server.count("/send")) == ({"by": "survivor"}, 1)
    assert (api.call("GET", f"/runs/{run['id']}"), api.steps(run)) == (ended, steps)


def test_a_long_wait_holds_no_slot_and_a_full_batch_lane_starves_nobody(install, server):
    xgen = install("web", "worker", env={"XGEN_BATCH_SLOTS": 1, "XGEN_WORKER_SLOTS": 1})
    api = xgen.client()
    waits = api.publish(Flow().add("pause", "wait", seconds=600))
    for run in [api.start(waits) for _ in range(3)]:
        api.wait(run, "waiting")
    slow = api.publish(Flow().add("call", "http.request", url=server.on("/slow", Reply({}, hold=server.hold()))))
    batch = [api.start(slow) for _ in range(60)]
    server.wait_for("/slow", 1)
    inner = api.publish(Flow().output(v=1))

    assert api.outputs(Flow().add("call", "workflow.call", workflow=inner).output(v="{{ call.v }}")) == {"v": 1}
    assert server.count("/slow") == 1
    assert api.call("POST", f"/runs/{batch[-1]['id']}/cancel")["status"] == "cancelled"


def test_a_parked_wait_wakes_by_itself(api):
    run = api.wait(api.start(Flow().add("pause", "wait", seconds=6.5).output(woke=True)), "waiting")

    assert api.wait(run)["outputs"] == {"woke": True}
    assert len(api.steps(run, node="pause")) == 1
