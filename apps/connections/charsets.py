"""Bytes from the outside, as text."""

import codecs

from apps.common.encodings import encoding_of
from apps.common.errors import UserError

# Servers give these labels to text in the wider encoding, and browsers read it so.
_SUPERSETS = {"euc_kr": "cp949", "shift_jis": "cp932", "gb2312": "gb18030", "iso8859-1": "cp1252", "utf-8": "utf-8-sig"}


def _codec(label: str) -> str:
    name = codecs.lookup(label.lower().replace("windows-949", "cp949")).name
    return _SUPERSETS.get(name, name)


def decode(data: bytes, charset: str | None) -> str:
    """Text in the given charset or, with none, the detected one. Detection is slow, so call it on a thread."""
    charset = charset or encoding_of(data) or "utf-8"
    try:
        return data.decode(_codec(charset))
    except (LookupError, UnicodeError) as error:
        raise UserError(
            f"The text is not valid {charset}. Set “Encoding” to the right one, such as utf-8 or cp949.",
            ko=f"{charset} 텍스트가 아닙니다. “인코딩”을 utf-8, cp949 등 올바른 값으로 지정하세요.",
            code="text.encoding",
            field="encoding",
        ) from error


def decode_loosely(data: bytes, charset: str | None) -> str:
    """For quoting in a message, where a wrong character does no harm."""
    try:
        return data.decode(_codec(charset or "utf-8"), errors="replace")
    except (LookupError, UnicodeError):
        return data.decode(errors="replace")
