"""Calling a method with plain data."""

import asyncio
from collections.abc import Mapping
from typing import Any

from google.protobuf import json_format, message_factory
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError

from apps.common import exact_json
from apps.common.errors import TransientError, UserError
from apps.connections.egress import Endpoint
from apps.connections.opening import Opened
from apps.connections.rpc import reflection
from apps.connections.rpc.channels import MAX_BYTES, linked, too_large

WIDE_INTEGERS = (FieldDescriptor.CPPTYPE_INT64, FieldDescriptor.CPPTYPE_UINT64)
WRAPPED_INTEGERS = ("google.protobuf.Int64Value", "google.protobuf.UInt64Value")
REPLY_OVERHEAD = 200  # bytes counted for each reply of a stream, so that empty ones end too


async def list_services(connection: Opened[Any]) -> list[str]:
    async with linked(connection.endpoint, connection, {}) as link:
        return await reflection.services(link)


async def call(
    endpoint: Endpoint, connection: Opened[Any] | None, name: str, message: Any, metadata: Mapping[str, str]
) -> Any:
    """A method that streams takes, or gives, a list of messages."""
    async with linked(endpoint, connection, metadata) as link:
        method = await reflection.find_method(link, name)
        listed = message if method.client_streaming and isinstance(message, list) else [message]
        requests = await asyncio.to_thread(lambda: [_encode(method.input_type, item) for item in listed])
        path = f"/{method.containing_service.full_name}/{method.name}"
        # On the wire, one reply is a stream of one.
        stream = (link.channel.stream_stream if method.client_streaming else link.channel.unary_stream)(path)
        sending = iter(requests) if method.client_streaming else requests[0]
        received, size = [], 0
        try:
            with link.typed_errors(sent=True):
                async for content in stream(sending, metadata=link.metadata):
                    if (size := size + len(content) + REPLY_OVERHEAD) > MAX_BYTES:
                        raise too_large()
                    received.append(content)
        except TransientError as error:
            error.sent |= bool(received)
            raise
    replies = await asyncio.to_thread(lambda: [_decode(method.output_type, content) for content in received])
    return replies if method.server_streaming else next(iter(replies), None)


def _encode(shape: Descriptor, value: Any) -> bytes:
    message = message_factory.GetMessageClass(shape)()
    try:
        return json_format.Parse(exact_json.dumps(value), message, descriptor_pool=shape.file.pool).SerializeToString()
    except json_format.ParseError as error:
        reason = " ".join(str(error).split())
        raise UserError(
            f"The message does not fit {shape.full_name}: {reason}",
            ko=f"메시지가 {shape.full_name} 형식에 맞지 않습니다: {reason}",
            code="grpc.bad_message",
            field="message",
        ) from error


def _decode(shape: Descriptor, content: bytes) -> Any:
    try:
        value = json_format.MessageToDict(
            message_factory.GetMessageClass(shape).FromString(content),
            always_print_fields_with_no_presence=True,
            preserving_proto_field_name=True,
            descriptor_pool=shape.file.pool,
        )
    except (DecodeError, json_format.Error, TypeError, ValueError) as error:
        raise UserError(
            f"The reply cannot be read as {shape.full_name}: {error}",
            ko=f"응답을 {shape.full_name} 형식으로 읽을 수 없습니다: {error}",
            code="grpc.bad_reply",
        ) from error
    return _with_integers(shape, value)


def _with_integers(shape: Descriptor, value: Any) -> Any:
    """Protobuf's JSON writes 64-bit integers as text, which a workflow could not add or compare."""
    if shape.full_name.startswith("google.protobuf."):
        return int(value) if shape.full_name in WRAPPED_INTEGERS else value
    for name in value.keys() & shape.fields_by_name.keys():
        field, held = shape.fields_by_name[name], value[name]
        if field.message_type and field.message_type.GetOptions().map_entry:
            value[name] = {
                key: _convert(field.message_type.fields_by_name["value"], item) for key, item in held.items()
            }
        else:
            value[name] = [_convert(field, item) for item in held] if field.is_repeated else _convert(field, held)
    return value


def _convert(field: FieldDescriptor, value: Any) -> Any:
    if field.message_type:
        return _with_integers(field.message_type, value)
    return int(value) if field.cpp_type in WIDE_INTEGERS else value
