"""A loopback gRPC server that describes itself and echoes orders."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import grpc
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format, timestamp_pb2
from grpc_reflection.v1alpha import reflection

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


@contextmanager
def running_shop(authority):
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
    try:
        yield shop
    finally:
        server.stop(0).wait()
