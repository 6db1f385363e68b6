"""Bytes from the outside, as text."""

import codecs


def decode_loosely(data: bytes, charset: str | None) -> str:
    """For quoting in a message, where a wrong character does no harm."""
    try:
        return data.decode(codecs.lookup(charset or "utf-8").name, errors="replace")
    except LookupError:
        return data.decode(errors="replace")
