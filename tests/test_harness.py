import sys
from decimal import Decimal

import httpx
import pytest

from apps.common.errors import UserError
from devtools.processes import Process
from tests.harness import HANG_UP, Client, Flow, Reply


def test_the_mock_server_follows_its_script_and_counts(server):
    url = server.on("/api/v1/pay", 503, HANG_UP, lambda request: Reply(request.json, 201))
    amount = {"amount": Decimal("12345678901234567890.10")}

    with Client(server.url) as client:
        assert client.get(url).status_code == 503
        with pytest.raises(httpx.TransportError):
            client.get(url)
        assert [client.call("POST", "/pay", amount) for _ in range(2)] == [amount, amount]
    assert server.count("/api/v1/pay") == 4


def test_a_process_that_dies_at_start_up_says_why(tmp_path):
    process = Process("broken", [sys.executable, "-c", "exit('no such setting')"], tmp_path, ready=lambda: False)

    with pytest.raises(RuntimeError, match="no such setting"):
        process.start()


@pytest.mark.full
@pytest.mark.profile("cluster")
def test_private_services_come_back_with_their_data(install):
    installation = install(own_services=True, start=False)
    services = installation.services

    for process in (services.postgres, services.redis, services.rabbitmq):
        process.restart()
        process.kill()
        assert not process.alive
        process.start()

    assert installation.sql("select count(*) from accounts_user") == [(0,)]
    assert services.management.get(f"/vhosts/{installation.name}").is_success


def test_both_streams_end_with_the_run(api, server):
    url = server.on("/rate", 503, {"krw": 1390})
    flow = Flow(usd="number").add("rate", "http.request", url=url).output(krw="{{ rate.body.krw * start.usd }}")

    run = api.run(flow, usd=2)

    assert run["outputs"] == {"krw": 2780}
    assert list(api.events(run))[-1]["data"] == list(api.socket_events(run))[-1]["data"] == run
    assert api.step(run, "rate")["attempt"] == server.count("/rate") == 2


async def test_a_node_runs_in_process(run_node):
    assert await run_node("template", text="안녕") == {"text": "안녕"}
    with pytest.raises(UserError, match="zero"):
        await run_node("template", text="{{ 1 / 0 }}")
