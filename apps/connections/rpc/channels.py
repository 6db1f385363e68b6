"""A gRPC channel behind the egress guard and a breaker, with typed failures."""

import functools
import ssl
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc
from grpc import ChannelConnectivity, StatusCode

from apps.common.errors import RateLimited, TooLarge, TransientError, UserError
from apps.connections import egress
from apps.connections.breakers import Dependency, protected
from apps.connections.egress import Endpoint
from apps.connections.opening import Opened

MAX_BYTES = 16 * 2**20
TRANSIENT = (
    StatusCode.UNAVAILABLE,
    StatusCode.DEADLINE_EXCEEDED,
    StatusCode.ABORTED,
    StatusCode.INTERNAL,
    StatusCode.UNKNOWN,
    StatusCode.CANCELLED,
)


@dataclass(frozen=True)
class Link:
    channel: grpc.aio.Channel
    place: str
    metadata: tuple[tuple[str, str], ...]

    @contextmanager
    def typed_errors(self, *, sent: bool) -> Iterator[None]:
        try:
            yield
        except grpc.aio.AioRpcError as error:
            status, details = error.code(), error.details() or ""
            answer = f"{status.name}: {details}"
            message, ko = f"{self.place} answered {answer}", f"{self.place}의 응답: {answer}"
            if status == StatusCode.RESOURCE_EXHAUSTED:
                if "larger than max" in details:
                    raise too_large() from error
                raise RateLimited(message, ko=ko) from error
            if status in TRANSIENT:
                raise TransientError(message, ko=ko, code=f"grpc.{status.name.lower()}", sent=sent) from error
            raise UserError(message, ko=ko, code=f"grpc.{status.name.lower()}") from error


def too_large() -> TooLarge:
    return TooLarge(
        f"A gRPC message or reply is larger than its limit (at most {MAX_BYTES >> 20} MB).",
        ko=f"gRPC 메시지나 응답이 한도(최대 {MAX_BYTES >> 20}MB)보다 큽니다.",
        code="grpc.too_large",
    )


@asynccontextmanager
async def linked(
    endpoint: Endpoint, connection: Opened[Any] | None, metadata: Mapping[str, str]
) -> AsyncIterator[Link]:
    entries = {name.lower(): value for name, value in metadata.items()}
    if connection and connection.settings.token:
        entries["authorization"] = f"Bearer {connection.settings.token}"
    async with protected(connection.dependency if connection else Dependency.host(endpoint)):
        trusted = bool(connection and connection.trusted)
        for address in await egress.resolve(endpoint.host, endpoint.port, trusted=trusted):
            async with _channel(endpoint, address) as channel:
                if await _connects(channel):
                    yield Link(channel, endpoint.authority, tuple(entries.items()))
                    return
        raise egress.unreachable(endpoint.authority, "check the port, and whether the server uses TLS")


def _channel(endpoint: Endpoint, address: str) -> grpc.aio.Channel:
    # The target is the checked address. The name serves only for the certificate and the :authority header.
    target = f"{'ipv6' if ':' in address else 'ipv4'}:{egress.authority(address, endpoint.port)}"
    options = [
        ("grpc.default_authority", endpoint.authority),
        ("grpc.enable_http_proxy", 0),
        ("grpc.enable_retries", 0),
        ("grpc.use_local_subchannel_pool", 1),
        ("grpc.max_receive_message_length", MAX_BYTES),
    ]
    if endpoint.scheme == "grpc":
        return grpc.aio.insecure_channel(target, options)
    options.append(("grpc.ssl_target_name_override", endpoint.host))
    return grpc.aio.secure_channel(target, _trust(ssl.get_default_verify_paths().cafile), options)


@functools.cache
def _trust(bundle: str | None) -> grpc.ChannelCredentials:
    """The same authorities as HTTP and mail trust, in place of gRPC's own list."""
    return grpc.ssl_channel_credentials(Path(bundle).read_bytes() if bundle else None)


async def _connects(channel: grpc.aio.Channel) -> bool:
    """Connecting before the call tells a failure that sent nothing from one that may have."""
    while (state := channel.get_state(try_to_connect=True)) != ChannelConnectivity.READY:
        if state in (ChannelConnectivity.TRANSIENT_FAILURE, ChannelConnectivity.SHUTDOWN):
            return False
        await channel.wait_for_state_change(state)
    return True
