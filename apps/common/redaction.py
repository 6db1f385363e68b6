"""Recognising secrets in text, in the forms in which a server may echo them."""

import base64
import html
import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

MARK = "[redacted]"
SHORTEST_ENCODED = 6
_ORDINARY = re.compile(r"(?s).{0,5}|[a-z]{6,8}|[0-9]{6,8}")

# How the name of a header, parameter or field ends if its value is a credential.
CREDENTIAL_NAME = (
    r"(?i:authorization|cookie|secret|password|passwd"
    r"|(?:api|access|auth|app|service|secret|private|subscription|license|client|functions|crtfc|confm)[-_]?key"
    r"|(?:api|access|auth|bearer|refresh|private|security|session|bot|vault)[-_]?token)"
)
_INTRODUCED = re.compile(rf"""(?:{CREDENTIAL_NAME}\\?["']?\s?[:=]\s?\\?["']?|\b(?:Bearer|Basic) )\Z""")
_LONGEST_INTRODUCTION = 32
_WORD_BEGINS = re.compile(r"(?<![\w-])\Z")


def is_distinctive(secret: str) -> bool:
    """A secret such as "none", "postgres" or "123456" is ordinary data too, which replacing it anywhere would spoil."""
    return not _ORDINARY.fullmatch(secret)


def is_credential_name(name: str) -> bool:
    return re.search(f"{CREDENTIAL_NAME}$", name) is not None


def encoded_forms(secrets: Iterable[str]) -> tuple[str, ...]:
    """Each secret as it is and as URLs, JSON, HTML and base64 write it, longest first."""
    forms = set()
    for secret in filter(None, secrets):
        forms.add(secret)
        if len(secret) >= SHORTEST_ENCODED:
            from yarl import URL

            raw, in_json = secret.encode(), json.dumps(secret)[1:-1]
            forms |= {html.escape(secret), repr(secret)[1:-1], in_json, in_json.replace("/", r"\/")}
            forms |= {quote(secret), quote(secret, safe=""), quote_plus(secret)}
            forms.add(URL().with_query(k=secret).raw_query_string[2:])
            forms |= {encode(raw).decode().rstrip("=") for encode in (base64.b64encode, base64.urlsafe_b64encode)}
    return tuple(sorted(forms, key=len, reverse=True))


def redact(text: str, forms: Iterable[str], *, is_error: bool = False) -> str:
    """One that is not distinctive is hidden where it is named as a credential, and in an error as a whole word."""
    for form in forms:
        if is_distinctive(form):
            text = text.replace(form, MARK)
        elif form and form in text:
            text = _redact_after(_WORD_BEGINS if is_error else _INTRODUCED, form, text)
    return text


def _redact_after(before: re.Pattern[str], word: str, text: str) -> str:
    """The word is looked for first, which is far quicker than looking for all that may come before it."""

    def hidden(match: re.Match[str]) -> str:
        return MARK if before.search(text, max(match.start() - _LONGEST_INTRODUCTION, 0), match.start()) else word

    return re.sub(rf"{re.escape(word)}(?![\w-])", hidden, text)
