"""RabbitMQ, Redis and Postgres, each stopped under a cluster of its own."""

import pytest

from tests.harness import Flow, Reply, wait_until

pytestmark = pytest.mark.profile("cluster")


@pytest.fixture(scope="module")
def cluster(install_for_module):
    return install_for_module("web", "worker", own_services=True)


def test_with_the_broker_down_runs_are_accepted_and_start_when_it_is_back(cluster):
    api = cluster.client()
    workflow = api.publish(Flow(n="number").output(n="{{ start.n }}"))
    api.outputs(workflow, n=0)

    cluster.services.rabbitmq.kill()
    runs = [api.start(workflow, n=n) for n in range(5)]
    cluster.services.rabbitmq.start()

    assert [api.wait(run)["outputs"] for run in runs] == [{"n": n} for n in range(5)]


def test_with_redis_down_runs_finish_and_their_clients_recover(cluster, server):
    api, hold = cluster.client(), server.hold()
    run = api.start(Flow().add("call", "http.request", url=server.on("/call", Reply({}, hold=hold))).output(a=1))
    events = api.socket_events(run)
    next(event for event in events if event["data"].get("node") == "call")
    server.wait_for("/call", 1)

    cluster.services.redis.kill()
    hold.set()

    assert [(e["event"], e["data"].get("outputs")) for e in events][-2:] == [("snapshot", None), ("done", {"a": 1})]
    assert api.outputs(Flow().add("call", "http.request", url=server.url + "/call").output(b=2)) == {"b": 2}
    cluster.services.redis.start()
    wait_until(lambda: "stage" in [event["event"] for event in api.events(api.start(Flow().output(c=3)))])


def test_an_effects_result_outlasts_a_database_restart(cluster, server):
    api, hold = cluster.client(), server.hold()
    flow = Flow().add("send", "http.request", method="POST", url=server.on("/send", Reply({"n": 1}, hold=hold)))
    workflow = api.publish(
        flow.add("next", "http.request", method="POST", url=server.on("/next")).output(n="{{ send.body.n }}")
    )
    run = api.start(workflow)
    server.wait_for("/send", 1)

    cluster.services.postgres.kill()
    hold.set()
    refused = api.post(f"/workflows/{workflow}/runs")

    assert (refused.status_code, api.get(f"{api.url}/readyz").status_code, server.count("/next")) == (503, 503, 0)
    cluster.services.postgres.start()
    assert api.wait(run)["outputs"] == {"n": 1}
    assert (server.count("/send"), server.count("/next")) == (1, 1)
