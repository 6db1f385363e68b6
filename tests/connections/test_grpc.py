from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from types import SimpleNamespace

import grpc
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format, timestamp_pb2
from grpc_reflection.v1alpha import reflection

from apps.common.errors import UserError
from tests.connections.conftest import unique
from tests.harness import Flow

PROTO = """name: "shop.proto" package: "shop" syntax: "proto3" dependency: "google/protobuf/timestamp.proto"
message_type { name: "Order"
  field { name: "order_id" number: 1 type: TYPE_INT64 }
  field { name: "note" number: 2 type: TYPE_STRING }
  field { name: "rate" number: 3 type: TYPE_DOUBLE }
  field { name: "at" number: 4 type: TYPE_MESSAGE type_name: ".google.protobuf.Timestamp" }
  field { name: "parts" number: 5 type: TYPE_MESSAGE type_name: ".shop.Order" label: LABEL_REPEATED } }
service { name: "Orders"
  method { name: "Echo" input_type: ".shop.Order" output_type: ".shop.Order" }
  method { name: "Each" input_type: ".shop.Order" output_type: ".shop.Order"
    client_streaming: true server_streaming: true }
}"""


@pytest.fixture
def shop(authority):
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(timestamp_pb2.DESCRIPTOR.serialized_pb)
    pool.Add(text_format.Parse(PROTO, descriptor_pb2.FileDescriptorProto()))
    order = message_factory.GetMessageClass(pool.FindMessageTypeByName("shop.Order"))
    shop = SimpleNamespace(calls=[], failures=[])

    def echo(request, context):
        shop.calls.append(dict(context.invocation_metadata()))
        if shop.failures:
            context.abort(shop.failures.pop(0), "not now")
        return request

    codec = (order.FromString, order.SerializeToString)
    methods = {
        "Echo": grpc.unary_unary_rpc_method_handler(echo, *codec),
        "Each": grpc.stream_stream_rpc_method_handler(lambda requests, _: requests, *codec),
    }
    server = grpc.server(ThreadPoolExecutor(4), [grpc.method_handlers_generic_handler("shop.Orders", methods)])
    reflection.enable_server_reflection(["shop.Orders"], server, pool)
    shop.port = server.add_insecure_port("127.0.0.1:0")
    certificate = authority.issue_cert("localhost")
    keys = [(certificate.private_key_pem.bytes(), certificate.cert_chain_pems[0].bytes())]
    shop.tls_port = server.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials(keys))
    shop.params = {"address": f"127.0.0.1:{shop.port}", "tls": False, "method": "shop.Orders/Echo"}
    server.start()
    yield shop
    server.stop(0).wait()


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
