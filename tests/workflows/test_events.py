import pytest
import redis
from websockets.exceptions import InvalidStatus

from tests.harness import Flow, Reply, wait_until


def held_flow(server):
    hold = server.hold()
    url = server.on("/held", Reply({"ok": True}, hold=hold))
    flow = Flow().add("a", "template", text="a").add("call", "http.request", url=url).output(ok="{{ call.body.ok }}")
    return flow, hold


def stages(events):
    return [(e["data"]["node"], e["data"]["status"]) for e in events if e["event"] == "stage" and e["data"]["node"]]


@pytest.mark.parametrize("channel", ["events", "socket_events"])
def test_each_node_is_seen_to_run_and_end_while_the_run_is_live(api, server, channel):
    flow, hold = held_flow(server)
    seen = []
    for event in getattr(api, channel)(api.start(flow)):
        seen.append(event)
        if stages([event]) == [("call", "running")]:
            hold.set()

    assert [seen[0]["event"], seen[-1]["event"]] == ["snapshot", "done"]
    assert stages(seen) == [(n, s) for n in ("start", "a", "call", "result") for s in ("running", "succeeded")]
    assert seen[-1]["data"]["outputs"] == {"ok": True}


@pytest.mark.parametrize("channel", ["events", "socket_events"])
def test_a_client_that_comes_back_hears_the_rest_with_no_gap_or_repeat(api, server, channel):
    flow, hold = held_flow(server)
    run, heard = api.start(flow), []
    for event in getattr(api, channel)(run):
        heard.append(event)
        if stages([event]) == [("a", "succeeded")]:
            break
    hold.set()
    api.wait(run)

    heard += getattr(api, channel)(run, heard[-1]["id"])

    assert heard == list(api.events(run))
    assert [int(event["id"]) for event in heard] == list(range(len(heard)))
    assert [event["event"] for event in api.events(run, heard[-2]["id"])] == ["done"]
    assert list(api.events(run, heard[-1]["id"])) == []


@pytest.mark.parametrize("cursor", ["rubbish", "999999", "-1", "9" * 40])
def test_a_cursor_that_means_nothing_gets_a_snapshot(api, cursor):
    events = list(api.events(api.run(Flow().output(a=1)), cursor))

    assert [events[0]["event"], events[-1]["event"]] == ["snapshot", "done"]


def test_a_step_can_be_fetched_as_soon_as_its_event_arrives(api):
    flow = Flow().add("a", "template", text="x").add("pause", "wait", seconds=0.3)
    run = api.start(flow)
    for event in api.socket_events(run):
        if stages([event]) == [("a", "succeeded")]:
            step = api.call("GET", f"/runs/{run['id']}/steps/{event['data']['number']}")

    assert step["outputs"] == {"text": "x"}


def test_large_outputs_and_line_separators_arrive_whole(api):
    text = "가\u2028\x85\n" * 100_000
    run = api.run(Flow(text="text").output(text="{{ start.text }}"), text=text)

    assert run["outputs"] == list(api.events(run))[-1]["data"]["outputs"] == {"text": text}


def test_the_socket_needs_permission_and_our_own_origin(xgen, api):
    path = f"/ws/runs/{api.run(Flow().output(a=1))['id']}"
    cookie = {"Cookie": f"sessionid={api.session_key}"}

    with api.websocket(path, additional_headers=cookie, origin=xgen.url) as socket:
        assert "snapshot" in socket.recv()
    for client, options in [
        (api, {"additional_headers": cookie, "origin": "http://other.example"}),
        (api, {"additional_headers": cookie}),
        (xgen.stranger(), {}),
        (xgen.client("editor"), {}),
    ]:
        with pytest.raises(InvalidStatus), client.websocket(path, **options):
            pass


@pytest.mark.profile("cluster")
def test_redis_keeps_no_event_for_ever(xgen, api):
    assert list(api.events(api.start(Flow().output(salary=1))))[-1]["event"] == "done"

    with redis.Redis.from_url(xgen.env["REDIS_URL"]) as client:
        live = f"{xgen.env['XGEN_NAMESPACE']}:events"
        wait_until(lambda: client.exists(live))
        assert [key for key in client.scan_iter(f"{live}*") if client.ttl(key) == -1] == []
