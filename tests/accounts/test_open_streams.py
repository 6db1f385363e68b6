"""An event stream or websocket ends with the access that opened it."""

import pytest
from websockets.exceptions import ConnectionClosedError

from apps.common import exact_json
from devtools.client import Client
from tests.harness import Flow, Reply


@pytest.mark.parametrize("loss", ["token", "login", "share", "account"])
def test_a_stream_ends_with_its_access(xgen, api, join, server, loss):
    mina, hold = join("runner"), server.hold()
    workflow = api.publish(Flow().add("get", "http.request", url=server.on("/", Reply("later", hold=hold))))
    api.call("PUT", f"/shares/workflow/{workflow}", {"shares": [{"user": mina.id, "level": "use"}]})
    viewer = Client(xgen.url, mina.call("POST", "/tokens", {"name": "script"})["token"])
    options = {}
    if loss == "login":
        viewer = mina
        options = {"additional_headers": {"Cookie": f"sessionid={mina.cookies['sessionid']}"}, "origin": xgen.url}
    run = viewer.start(workflow)
    server.wait_for("/")
    stream, owners = viewer.events(run), api.events(run)
    next(stream), next(owners)

    with viewer.websocket(f"/ws/runs/{run['id']}", **options) as socket:
        socket.recv(timeout=30)
        {
            "token": lambda: api.call("DELETE", f"/team/{mina.id}/tokens"),
            "login": lambda: mina.call("POST", "/auth/logout"),
            "share": lambda: api.call("PUT", f"/shares/workflow/{workflow}", {"shares": []}),
            "account": lambda: api.call("PATCH", f"/team/{mina.id}", {"is_active": False}),
        }[loss]()
        with pytest.raises(ConnectionClosedError, match="4403"):
            while exact_json.loads(socket.recv(timeout=30))["event"] != "done":
                pass

    assert "done" not in [event["event"] for event in stream]
    hold.set()
    assert list(owners)[-1]["data"]["status"] == "succeeded"
