"""Keeping secrets: encrypted at rest, and recognised in the forms in which a server may echo them."""

import base64
import functools
import html
import json
from collections.abc import AsyncIterable, AsyncIterator, Iterable
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus

from django.conf import settings
from django.utils.crypto import salted_hmac

from apps.common.errors import UserError

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

REDACTED = "[redacted]"
SHORTEST = 6  # hiding a stand-in key such as "none" would mangle ordinary text


@functools.cache
def _cipher(secret_key: str) -> "Fernet":
    from cryptography.fernet import Fernet

    key = salted_hmac("xgen.connections", "encryption", secret=secret_key, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))


def encrypt(secrets: dict[str, str]) -> str:
    return _cipher(settings.SECRET_KEY).encrypt(json.dumps(secrets).encode()).decode()


def decrypt(token: str, key: str = "") -> dict[str, str]:
    from cryptography.fernet import InvalidToken

    try:
        return json.loads(_cipher(key or settings.SECRET_KEY).decrypt(token))
    except InvalidToken:
        raise UserError(
            "These credentials were saved under another XGEN_SECRET_KEY. Restore that key, or enter them again.",
            ko="다른 XGEN_SECRET_KEY로 저장된 인증 정보입니다. 그 키를 복원하거나 다시 입력하세요.",
            code="connection.wrong_key",
        ) from None


def encoded_forms(secrets: Iterable[str]) -> tuple[str, ...]:
    """Each secret as it is and as URLs, JSON, HTML and base64 write it, longest first."""
    from yarl import URL

    forms = set()
    for secret in secrets:
        if len(secret) >= SHORTEST:
            raw, in_json = secret.encode(), json.dumps(secret)[1:-1]
            forms |= {secret, html.escape(secret), repr(secret)[1:-1], in_json, in_json.replace("/", r"\/")}
            forms |= {quote(secret), quote(secret, safe=""), quote_plus(secret)}
            forms.add(URL().with_query(k=secret).raw_query_string[2:])
            forms |= {encode(raw).decode().rstrip("=") for encode in (base64.b64encode, base64.urlsafe_b64encode)}
    return tuple(sorted(forms, key=len, reverse=True))


def redact(text: str, forms: Iterable[str]) -> str:
    for form in forms:
        text = text.replace(form, REDACTED)
    return text


async def redact_stream(chunks: AsyncIterable[bytes], forms: Iterable[str]) -> AsyncIterator[bytes]:
    """The end of each chunk is held back, since a secret may run on into the next."""
    wanted = [form.encode() for form in forms]
    longest, held = max(map(len, wanted), default=0), b""
    async for chunk in chunks:
        held += chunk
        for form in wanted:
            held = held.replace(form, REDACTED.encode())
        ready = max(len(held) - longest, 0)
        yield held[:ready]
        held = held[ready:]
    yield held
