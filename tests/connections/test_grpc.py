from decimal import Decimal

import grpc
import pytest

from apps.common.errors import UserError
from tests.connections.conftest import unique
from tests.connections.shop import running_shop
from tests.harness import Flow


@pytest.fixture
def shop(authority):
    with running_shop(authority) as running:
        yield running


def test_a_call_keeps_wide_ids_as_numbers_and_sends_the_token(api, shop):
    body = {
        "name": unique(),
        "kind": "grpc",
        "host": "127.0.0.1",
        "port": shop.port,
        "tls": False,
        "token": "grpc-token",
    }
    tried = api.call("POST", "/connections/test", body)
    assert (tried["error"], tried["detail"]) == (None, "shop.Orders")
    api.call("POST", "/connections", body)
    part = {"order_id": 2**63 - 1, "note": "", "rate": 0, "parts": []}
    order = {"order_id": 0, "note": "한글", "rate": Decimal("0.1"), "at": "2027-01-04T00:00:00Z", "parts": [part]}
    flow = Flow().add(
        "call", "grpc.call", connection=body["name"], method="shop.Orders.Echo", message=order, metadata={"X-Team": "a"}
    )

    assert api.outputs(flow.output(order="{{ call.response }}")) == {"order": order}
    assert [(call["authorization"], call["x-team"]) for call in shop.calls] == [("Bearer grpc-token", "a")]


async def test_streams_are_lists(run_node, shop):
    called = await run_node("grpc.call", **shop.params | {"method": "shop.Orders/Each"}, message='[{"note": "a"}, {}]')
    assert [order["note"] for order in called["response"]] == ["a", ""]


async def test_the_certificate_is_checked_against_the_name(run_node, shop, authority, monkeypatch):
    secure = {"method": "shop.Orders/Echo", "address": f"localhost:{shop.tls_port}"}
    with pytest.raises(UserError, match="Could not connect"):
        await run_node("grpc.call", {"retry": 0}, **secure)
    with authority.cert_pem.tempfile() as pem:
        monkeypatch.setenv("SSL_CERT_FILE", pem)
        await run_node("grpc.call", **secure)
        with pytest.raises(UserError, match="Could not connect"):
            await run_node("grpc.call", {"retry": 0}, **secure | {"address": f"127.0.0.1:{shop.tls_port}"})
    assert len(shop.calls) == 1


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"method": "shop.Orders/Eco"}, "It has: shop.Orders/Echo, shop.Orders/Each"),
        ({"method": "Orders/Echo"}, "It has: shop.Orders/…"),
        ({"message": {"id": 1}}, 'no field named "id"'),
        ({"message": {"order_id": Decimal("1.5")}}, "does not fit shop.Order"),
        ({"address": "shop"}, "host:port"),
    ],
)
async def test_a_mistake_says_what_the_server_offers(run_node, shop, params, message):
    with pytest.raises(UserError, match=message):
        await run_node("grpc.call", **shop.params | params)
    assert shop.calls == []


@pytest.mark.parametrize(
    ("status", "read_only", "calls"),
    [
        (grpc.StatusCode.UNAVAILABLE, True, 2),
        (grpc.StatusCode.UNAVAILABLE, False, 1),
        (grpc.StatusCode.NOT_FOUND, True, 1),
    ],
)
async def test_only_a_read_is_repeated(run_flow, shop, status, read_only, calls):
    shop.failures = [status]
    run = await run_flow(Flow().add("call", "grpc.call", **shop.params, read_only=read_only))
    assert (len(shop.calls), run["status"]) == (calls, "succeeded" if calls == 2 else "failed")
