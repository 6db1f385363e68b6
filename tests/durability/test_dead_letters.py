import pika
import pytest

from tests.harness import Flow, Reply, wait_until

CRASHING_NODE = '''
import os, pathlib
from apps.workflows.sdk import Context, NodeOutputs, NodeParams, node

class Params(NodeParams):
    tally: str

@node("crash", title=("Crash", "중단"), ko="워커를 중단합니다.", category="flow", icon="bomb")
async def run(params: Params, ctx: Context) -> NodeOutputs:
    """End the worker as the kernel does when it runs out of memory, the first three times."""
    tally = pathlib.Path(params.tally)
    tally.write_text(tally.read_text() + "x")
    if len(tally.read_text()) <= 3:
        os.kill(os.getpid(), 9)
    return NodeOutputs()
'''


def package_with_a_node(folder):
    (info := folder / "crashing-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: crashing\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[xgen.nodes]\ncrashing = crashing\n")
    (folder / "crashing.py").write_text(CRASHING_NODE)
    return folder


def channel_to(xgen):
    return pika.BlockingConnection(pika.URLParameters(xgen.env["RABBITMQ_URL"])).channel()


def dead_messages(xgen, lane):
    channel = channel_to(xgen)
    with channel.connection:
        return channel.queue_declare(f"{xgen.env['XGEN_NAMESPACE']}.{lane}.XQ", passive=True).method.message_count


def test_a_run_that_kills_its_worker_gets_three_deliveries_and_its_neighbours_finish(install, server, tmp_path):
    xgen = install("web", "worker", env={"XGEN_LEASE_SECONDS": 2, "PYTHONPATH": package_with_a_node(tmp_path)})
    api, tally, hold = xgen.client(), tmp_path / "tally", server.hold()
    tally.touch()
    neighbour = api.publish(Flow().add("call", "http.request", url=server.on("/call", Reply({}, hold=hold, delay=0.3))))
    poison = api.publish(Flow().add("pause", "wait", seconds=0.3).add("boom", "crash", tally=str(tally)))
    neighbours = [api.start(neighbour) for _ in range(4)]
    server.wait_for("/call", 4)
    run = api.start(poison)

    for crashes in (1, 2, 3):
        wait_until(lambda: not xgen.worker.alive)
        assert len(tally.read_text()) == crashes
        if crashes == 2:
            hold.set()
        xgen.worker.start(wait=crashes == 3)

    ended = api.wait(run)
    assert (ended["error"]["code"], ended["error"]["node"], ended["dead_letter"]) == ("run.crashed", "boom", True)
    assert [api.wait(other)["status"] for other in neighbours] == ["succeeded"] * 4
    assert len(tally.read_text()) == 3
    if xgen.profile == "cluster":
        wait_until(lambda: dead_messages(xgen, "batch") == 1)
    assert api.call("POST", f"/runs/{run['id']}/resume", {}, wait=60)["status"] == "succeeded"
    assert api.items("/runs", dead_letter=True) == []


@pytest.mark.profile("cluster")
def test_a_run_that_no_worker_takes_expires_in_the_queue_and_on_its_row(install):
    xgen = install("web", env={"XGEN_QUEUE_TTL_SECONDS": 1})
    api = xgen.client()

    run = api.wait(api.start(Flow().output(a=1)))

    assert (run["status"], run["error"]["code"], run["dead_letter"]) == ("failed", "run.expired", True)
    wait_until(lambda: dead_messages(xgen, "batch") >= 1)
    assert api.call("POST", f"/runs/{run['id']}/discard") == run | {"dead_letter": False}


@pytest.mark.profile("cluster")
def test_queues_that_an_operator_declared_are_used_as_they_are(install):
    xgen = install(start=False, env={"XGEN_QUEUES_PREDECLARED": 1})
    channel = channel_to(xgen)
    with channel.connection:
        for name in ("interactive", "batch", "interactive.XQ", "batch.XQ"):
            channel.queue_declare(
                f"{xgen.env['XGEN_NAMESPACE']}.{name}", durable=True, arguments={"x-queue-type": "quorum"}
            )

    assert xgen.start("web", "worker").client().outputs(Flow().output(a=1)) == {"a": 1}


@pytest.mark.profile("cluster")
def test_runs_go_on_after_the_queues_time_limit_changes_and_after_they_are_deleted(install):
    xgen = install("web", "worker")
    workflow = xgen.client().publish(Flow().output(ok=True))
    assert xgen.client().outputs(workflow) == {"ok": True}
    xgen.stop()
    for process in xgen.web, xgen.worker:
        process.popen["env"]["XGEN_QUEUE_TTL_SECONDS"] = "7200"
    xgen.start("web", "worker")
    assert xgen.client().outputs(workflow) == {"ok": True}

    channel = channel_to(xgen)
    with channel.connection:
        for queue in "interactive", "interactive.XQ":
            channel.queue_delete(f"{xgen.env['XGEN_NAMESPACE']}.{queue}")

    assert xgen.client().outputs(workflow) == {"ok": True}
    assert dead_messages(xgen, "interactive") == 0
