import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import StringConstraints

from apps.common.lazy import load
from apps.connections.connection_kinds.grpc import Grpc
from apps.connections.egress import Endpoint
from apps.connections.opening import open_connection
from apps.workflows.nodes.support.documents import parse_json
from apps.workflows.nodes.support.stored import with_all_rows
from apps.workflows.sdk import Context, Effect, NodeOutputs, NodeParams, UserError, node, param

ADDRESS = re.compile(r"\[?(?P<host>[\w.:-]+?)\]?:(?P<port>\d{1,5})")

MetadataName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.-]+$")]
MetadataValue = Annotated[str, StringConstraints(pattern=r"^[ -~]*$")]


class Params(NodeParams):
    connection: str | None = param(
        ("Server", "서버"), None, widget="connection", embed="off", options={"kinds": ["grpc"]}
    )
    address: str = param(
        ("Or its address", "또는 서버 주소"),
        "",
        show_if={"connection": [None, ""]},
        options={"placeholder": "api.example.com:443"},
    )
    tls: bool = param(("Use TLS", "TLS 사용"), True, show_if={"connection": [None, ""]})
    method: str = param(("Method", "메서드"), min_length=1, options={"placeholder": "package.Service/Method"})
    message: Any = param(("Message", "메시지"), {}, widget="code", embed="json", options={"language": "json"})
    read_only: bool = param(
        ("It only reads", "읽기만 하는 메서드"),
        False,
        embed="off",
        help=("Then a call that was cut off is made again.", "켜면 중간에 끊긴 호출을 다시 시도합니다."),
    )
    metadata: dict[MetadataName, MetadataValue] = param(
        ("Metadata", "메타데이터"), {}, widget="key_value", embed="header", advanced=True
    )


class Outputs(NodeOutputs):
    response: Any = param(("The reply, or a list of them from a stream", "응답(스트림이면 응답 목록)"))


def check(params: Mapping[str, Any]) -> Iterator[UserError]:
    if not params.get("connection") and not params.get("address"):
        yield UserError(
            "Choose a server, or write its address.", ko="서버를 고르거나 주소를 입력하세요.", field="connection"
        )


def _endpoint(params: Params) -> Endpoint:
    if (found := ADDRESS.fullmatch(params.address.strip())) and 0 < int(found["port"]) < 65536:
        return Endpoint("grpcs" if params.tls else "grpc", found["host"].lower(), int(found["port"]))
    raise UserError(
        "Write the address as host:port, such as api.example.com:443.",
        ko="주소를 api.example.com:443처럼 호스트:포트 형식으로 입력하세요.",
        field="address",
    )


@node(
    "grpc.call",
    title=("gRPC call", "gRPC 호출"),
    ko="gRPC 메서드를 호출합니다. 메시지 형식은 서버 리플렉션으로 알아냅니다.",
    category="outside",
    icon="arrows-exchange",
    keywords=("protobuf", "rpc", "api"),
    summary=("method",),
    effect=lambda params: Effect.READ if params.get("read_only") is True else Effect.UNSAFE,
    remote=True,
    may_hold_keys=("metadata", "message"),
    check=check,
)
async def run(params: Params, ctx: Context) -> Outputs:
    """Call a gRPC method. The server describes its messages by reflection."""
    connection = await open_connection(ctx, params.connection, Grpc) if params.connection else None
    endpoint = connection.endpoint if connection else _endpoint(params)
    message = parse_json(params.message.strip() or "{}") if isinstance(params.message, str) else params.message
    message = await with_all_rows(message, ctx.files, "message")
    calls = await load("apps.connections.rpc.calls")
    return Outputs(response=await calls.call(endpoint, connection, params.method, message, params.metadata))
