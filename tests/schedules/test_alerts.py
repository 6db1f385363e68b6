import pytest

from tests.harness import Flow, Reply, wait_until
from tests.schedules.conftest import chat, messages, wait_for_slots


def failing(name="Ledger", **on_failure):
    flow = Flow(name, ok={"type": "boolean", "default": False}).add("gate", "if", condition="{{ start.ok }}")
    flow.add("stop", "fail", after="gate.false", message="The totals differ")
    return flow | {"settings": {"on_failure": on_failure}}


def settled(api, workflow, count=1):
    def alerts():
        found = api.items(f"/workflows/{workflow}/alerts")
        return len(found) >= count and all(alert["state"] in ("sent", "failed") for alert in found) and found

    return wait_until(alerts, f"{count} alerts")


def test_a_failed_run_is_reported_and_starts_its_handler(api, server):
    handler = Flow(run="text", error="text", node="text").output(**{n: f"{{{{ start.{n} }}}}" for n in ("run", "node")})
    handler = api.publish(handler)
    workflow = api.publish(failing(connection=chat(api, server), workflow=handler))
    assert api.run(workflow, ok=True)["status"] == "succeeded"
    assert api.call("POST", f"/workflows/{workflow}/draft/runs", {}, wait=30)["status"] == "failed"

    run = api.run(workflow)

    assert {(alert["run"], alert["state"]) for alert in settled(api, workflow, 2)} == {(run["id"], "sent")}
    [text] = messages(server)
    assert all(part in text for part in ("Ledger", run["error"]["message"], run["id"]))
    [handled] = api.items("/runs", workflow=handler)
    assert (handled["trigger"], api.wait(handled)["outputs"]) == ("failure", {"run": run["id"], "node": "stop"})


def test_a_handler_that_fails_does_not_start_itself_for_ever(api, server):
    workflow = api.create(failing())
    document = failing(workflow=workflow, connection=chat(api, server))
    api.call("PUT", f"/workflows/{workflow}", {"revision": 1, "document": document})

    api.run(api.publish(workflow))

    assert sorted(alert["action"] for alert in settled(api, workflow, 3)) == ["notify", "notify", "start"]
    assert len(api.items("/runs", workflow=workflow)) == 2


def test_an_alert_is_repeated_only_if_it_surely_did_not_arrive(api, server):
    workflow = api.publish(failing(connection=chat(api, server, Reply(status=429, headers={"Retry-After": "0"}), 500)))

    api.run(workflow)

    [alert] = settled(api, workflow)
    assert (alert["state"], len(messages(server))) == ("failed", 2)
    assert "500" in alert["error"]["message"]


def test_a_schedule_that_cannot_start_its_run_alerts_too(api, server, add_schedule):
    workflow = api.create(Flow(region="text") | {"settings": {"on_failure": {"connection": chat(api, server)}}})
    schedule = add_schedule(workflow, every=1)
    api.publish(workflow)

    wait_for_slots(api, schedule, "failed")

    assert "region" in wait_until(lambda: messages(server), "a message")[0]


@pytest.mark.full
def test_alerts_survive_a_crash_and_none_is_sent_twice(install, server):
    xgen = install()
    api, release = xgen.client(), server.hold()
    workflow = api.publish(failing(connection=chat(api, server, Reply(hold=release))))
    in_flight = api.run(workflow)
    server.wait_for("/chat")
    unseen = api.run(workflow)

    for process in xgen.processes.values():
        process.kill()
    release.set()
    xgen.sql("update schedules_alert set due_at = 0")
    xgen.start()

    states = {alert["run"]: alert["error"] and alert["error"]["code"] for alert in settled(api, workflow, 2)}
    assert states[in_flight["id"]] == "alert.cut_off"
    assert [sum(run["id"] in text for text in messages(server)) for run in (in_flight, unseen)] == [1, 1]
