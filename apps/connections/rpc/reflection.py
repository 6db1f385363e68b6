"""Asking a server to describe its methods."""

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import DecodeError
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest, ServerReflectionResponse

from apps.common.errors import UserError
from apps.connections.rpc.channels import Link

VERSIONS = ("v1", "v1alpha")  # their messages are the same on the wire
MAX_FILES = 500


async def _ask(link: Link, **question: str) -> ServerReflectionResponse:
    with link.typed_errors(sent=False):
        for version in VERSIONS:
            # Sent in one batch: a stream's write would race with a refusal, and hide its status.
            call = link.channel.unary_stream(
                f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo",
                ServerReflectionRequest.SerializeToString,
                ServerReflectionResponse.FromString,
            )(ServerReflectionRequest(**question), metadata=link.metadata)
            try:
                async for answer in call:
                    return answer
            except grpc.aio.AioRpcError as error:
                if error.code() != grpc.StatusCode.UNIMPLEMENTED:
                    raise
            finally:
                call.cancel()
    raise UserError(
        f"{link.place} does not describe its methods. Turn on server reflection there.",
        ko=f"{link.place}에서 메서드 정보를 제공하지 않습니다. 서버 리플렉션을 켜세요.",
        code="grpc.no_reflection",
    )


async def services(link: Link) -> list[str]:
    listed = (await _ask(link, list_services="*")).list_services_response.service
    return sorted(service.name for service in listed if not service.name.startswith("grpc.reflection."))


async def find_method(link: Link, name: str) -> MethodDescriptor:
    """`name` is `package.Service/Method`, or has a dot in place of the slash."""
    service_name, _, method_name = name.strip(" /").replace("/", ".").rpartition(".")
    try:
        service = (await _describe(link, service_name)).FindServiceByName(service_name)
    except KeyError:
        raise _unknown(name, [f"{service}/…" for service in await services(link)]) from None
    except (TypeError, DecodeError) as error:
        raise UserError(
            f"The description that {link.place} gave cannot be read: {error}",
            ko=f"{link.place}의 서비스 정의를 읽을 수 없습니다: {error}",
            code="grpc.bad_description",
        ) from error
    if method_name not in service.methods_by_name:
        raise _unknown(name, [f"{service_name}/{method.name}" for method in service.methods])
    return service.methods_by_name[method_name]


async def _describe(link: Link, symbol: str) -> DescriptorPool:
    pool, received, added = DescriptorPool(), dict[str, FileDescriptorProto](), set[str]()

    async def fetch(**question: str) -> None:
        for content in (await _ask(link, **question)).file_descriptor_response.file_descriptor_proto:
            file = FileDescriptorProto.FromString(content)
            received[file.name] = file

    async def add(name: str) -> None:
        if name not in added and len(added) < MAX_FILES:
            added.add(name)
            if name not in received:
                await fetch(file_by_filename=name)
            for dependency in received[name].dependency:
                await add(dependency)
            pool.Add(received[name])

    await fetch(file_containing_symbol=symbol)
    for name in list(received):
        await add(name)
    return pool


def _unknown(name: str, known: list[str]) -> UserError:
    return UserError(
        f"The server has no method “{name}”. It has: {', '.join(known)}.",
        ko=f"서버에 “{name}” 메서드가 없습니다. 사용 가능: {', '.join(known)}.",
        code="grpc.unknown_method",
        field="method",
    )
