from typing import Self

from apps.common.forms import param
from apps.common.lazy import load
from apps.connections.egress import Endpoint
from apps.connections.kinds import Host, Port, Settings, Token, kind, secret
from apps.connections.opening import Opened


@kind("grpc", title=("gRPC server", "gRPC 서버"), icon="arrows-exchange", ko="서버 리플렉션을 켠 gRPC 서버입니다.")
class Grpc(Settings):
    """A gRPC server that has server reflection on."""

    shares_host_breaker = True

    host: Host = param(("Server", "서버"))
    port: Port = param(("Port", "포트"), 443)
    tls: bool = param(("Use TLS", "TLS 사용"), True)
    token: Token = secret(("Bearer token", "Bearer 토큰"), "")

    def endpoint(self) -> Endpoint:
        return Endpoint("grpcs" if self.tls else "grpc", self.host, self.port)

    async def test(self, connection: Opened[Self]) -> str:
        calls = await load("apps.connections.rpc.calls")
        return ", ".join(await calls.list_services(connection))
