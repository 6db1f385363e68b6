"""JSON that loses no digit.

Plain data is what this module round-trips: None, bool, int, Decimal, str, list and dict. Dates are ISO text.
"""

from decimal import Decimal
from typing import Any

import msgspec
from pydantic import BaseModel

DecodeError = msgspec.DecodeError


def _encode_other(value: object) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(by_alias=True)
    raise NotImplementedError(f"{type(value).__name__} is not plain data")


_encoder = msgspec.json.Encoder(decimal_format="number", enc_hook=_encode_other)
_decoder = msgspec.json.Decoder(float_hook=Decimal)


def dump_bytes(value: object) -> bytes:
    return _encoder.encode(value)


def dumps(value: object) -> str:
    return _encoder.encode(value).decode()


def pretty(value: object) -> str:
    return msgspec.json.format(dumps(value), indent=2)


def loads(text: str | bytes) -> Any:
    try:
        return _decoder.decode(text)
    except (RecursionError, UnicodeError, ArithmeticError) as error:
        raise DecodeError(f"JSON cannot be read: {error}") from error


def plain(value: object) -> Any:
    """The value as it will be after it has been stored: floats become decimals, and dates ISO text."""
    return loads(dump_bytes(value))
