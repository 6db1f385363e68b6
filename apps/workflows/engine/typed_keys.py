"""Credentials that an author typed into a node, in place of using a connection."""

import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from apps.common.redaction import MARK, is_credential_name
from apps.workflows.sdk.spec import registry

DEPTH = 3  # credentials stand near the top of a body
# Under these names there may as well be a record's key or a coin, so the value decides.
_VAGUE_NAME = re.compile(r"(?i)(x-)?(key|token|auth|appid|sig)")
_LIKE_A_KEY = re.compile(r"(?=.*\d)\S{16,}")
_SCHEME = re.compile(r"(?i)(?:bearer|basic|token|kakaoak) +")
_NAMED_IN_TEXT = (
    re.compile(r"(?:^|[?&])(?P<name>[\w.-]{1,64})=(?P<value>[^&#]+)"),
    re.compile(r'"(?P<name>[\w.-]{1,64})"\s*:\s*"(?P<value>(?:[^"\\]|\\.)++)"'),
)
# A password before the host, and the services that take their key in the path.
_IN_ADDRESS = re.compile(
    r"^\s*https?://(?:[^/?#:@]*:(?=[^/?#@]+@)|hooks\.slack\.com/services/\w+/\w+/|discord\.com/api/webhooks/\d+/"
    r"|api\.telegram\.org/bot|ecos\.bok\.or\.kr/api/\w+/|openapi\.seoul\.go\.kr:8088/)(?P<value>[^/?#@]+)"
)


def take_out_keys(params: Mapping[str, Any], fields: Sequence[str]) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """The parameters with a mark in place of each credential in `fields`, and those credentials with their fields."""
    found: list[tuple[str, str]] = []

    def marked(field: str, name: str, value: str) -> str:
        wanted = is_credential_name(name) or (
            _VAGUE_NAME.fullmatch(name) and (value == MARK or _LIKE_A_KEY.fullmatch(value))
        )
        start = scheme.end() if (scheme := _SCHEME.match(value)) else 0
        if not wanted or "{{" in value or not (key := value[start:].strip()):
            return value
        found.extend((field, form) for form in {key, unquote(key)})
        return value[:start] + MARK

    def clean(field: str, name: str, value: Any, depth: int) -> Any:
        def in_match(match: re.Match[str]) -> str:
            safe = marked(field, match.groupdict().get("name", "password"), match["value"])
            return (
                match.string[match.start() : match.start("value")]
                + safe
                + match.string[match.end("value") : match.end()]
            )

        if isinstance(value, dict) and depth:
            return {key: clean(field, key, item, depth - 1) for key, item in value.items()}
        if type(value) not in (str, int):
            return value
        if (text := marked(field, name.strip(), str(value))) != str(value) or text == MARK:
            return text
        for pattern in (_IN_ADDRESS, *_NAMED_IN_TEXT):
            text = pattern.sub(in_match, text)
        return text if isinstance(value, str) else value

    cleaned = {field: clean(field, "", params[field], DEPTH) for field in fields if field in params}
    return {**params, **cleaned}, found


def may_be_a_word(key: str) -> bool:
    """Such a one is not looked for in results: the name "is_secret" does not make "public" a secret."""
    return key.isalpha() and len(key) < 16


def without_keys(document: Mapping[str, Any]) -> dict[str, Any]:
    """A workflow file that may be passed on."""

    def cleaned(node: dict[str, Any]) -> dict[str, Any]:
        fields = {field for spec in registry.get(node["type"], {}).values() for field in spec.may_hold_keys}
        return {**node, "params": take_out_keys(node["params"], list(fields))[0]} if "params" in node else node

    return {**document, "nodes": [cleaned(node) for node in document["nodes"]]}
