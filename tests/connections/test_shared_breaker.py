"""Breakers and rate limits across real workers."""

import itertools
import time

import pytest

from tests.connections.conftest import unique
from tests.harness import Flow, Reply, wait_until

SECONDS = 3


@pytest.fixture(scope="module")
def site(install_for_module, profile):
    xgen = install_for_module("web", "worker", env={"XGEN_BREAKER_SECONDS": SECONDS, "XGEN_BREAKER_FAILURES": 3})
    if profile == "cluster":
        xgen.process("worker", "second").start()
    return xgen


def test_all_workers_share_a_breaker_and_send_one_probe(site, server):
    api, hold = site.client("admin"), server.hold()
    url = server.on("/", 503, 503, 503, Reply("back", hold=hold))
    workflow = api.publish(Flow().add("call", "http.request", {"retry": 0}, url=url))
    assert [api.run(workflow)["error"]["code"] for _ in range(3)] == ["http.503"] * 3

    # Runs keep coming, to either worker. All fail at once but the probe, which the server holds.
    runs = []
    wait_until(lambda: runs.append(api.start(workflow)) or time.sleep(0.1) or server.count() > 3, "the probe")
    runs += [api.start(workflow) for _ in range(10)]
    failed = lambda: api.items("/runs", workflow=workflow, status="failed")  # noqa: E731
    wait_until(lambda: len(failed()) == 3 + len(runs) - 1, "all runs but the probe to fail")
    assert server.count() == 4
    assert all(f"127.0.0.1:{server.port}" in run["error"]["message"] for run in failed())

    hold.set()
    assert [api.wait(run)["status"] for run in runs].count("succeeded") == 1
    assert api.run(workflow)["status"] == "succeeded"
    history = f"select state from connections_breakertransition where name = '127.0.0.1:{server.port}' order by at"
    wait_until(lambda: [row[0] for row in site.sql(history)] == ["open", "half_open", "closed"], "the history")


def test_calls_that_run_out_of_time_open_the_breaker_and_cancelled_ones_do_not(site, server):
    api, url = site.client("admin"), server.on("/", Reply(hold=server.hold()))
    patient = api.publish(Flow().add("call", "http.request", url=url))
    runs = [api.start(patient) for _ in range(3)]
    server.wait_for("/", 3)
    for run in runs:
        api.call("POST", f"/runs/{run['id']}/cancel", {})
        api.wait(run, "cancelled")
    history = f"select error from connections_breakertransition where name = '127.0.0.1:{server.port}'"
    assert not site.sql(history)

    hasty = api.publish(Flow().add("call", "http.request", {"retry": 0, "timeout": 0.3}, url=url))
    wait_until(lambda: api.run(hasty) and site.sql(history), "the breaker to open")
    assert site.sql(history)[0][0] == "No answer within the time limit."


def test_all_workers_share_a_rate_limit(site, server):
    api, times = site.client("admin"), []
    url = server.on("/", lambda _: times.append(time.time()) or 200)
    body = {"name": unique(), "kind": "http", "base_url": url, "auth": "none", "rate_limit": 300}
    workflow = api.publish(
        Flow().add("call", "http.request", connection=api.call("POST", "/connections", body)["name"])
    )
    began = time.time()
    assert {api.wait(run)["status"] for run in [api.start(workflow) for _ in range(8)]} == {"succeeded"}
    assert all(at - began >= turn for at, turn in zip(times, itertools.count(-0.005, 0.2)))
