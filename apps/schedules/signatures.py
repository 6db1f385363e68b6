"""How a caller proves that it holds a webhook's secret."""

import base64
import hmac
import time
from collections.abc import Mapping

from django.utils.crypto import constant_time_compare

from apps.accounts.authentication import bearer_token
from apps.connections.secrecy import decrypt
from apps.schedules.models import Webhook

PREFIX = "whsec_"
TOLERANCE_SECONDS = 300


def secret_of(webhook: Webhook) -> str:
    return PREFIX + decrypt(webhook.secrets)["key"]


def is_proven(webhook: Webhook, headers: Mapping[str, str], body: bytes) -> bool:
    secret = secret_of(webhook)
    if webhook.proof == "secret":
        given = headers.get("X-Webhook-Secret") or bearer_token(headers.get("Authorization", "")) or ""
        return constant_time_compare(given, secret)
    if "Webhook-Signature" in headers:
        return _is_signed_with_time(secret, headers, body)
    expected = f"sha256={hmac.digest(secret.encode(), body, 'sha256').hex()}"
    return constant_time_compare(headers.get("X-Hub-Signature-256", ""), expected)


def _is_signed_with_time(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """The Standard Webhooks scheme. It signs the delivery's id and time too, so a copy starts no second run."""
    sent_at = headers.get("Webhook-Timestamp", "")
    if not (sent_at.isdecimal() and len(sent_at) < 20 and abs(time.time() - int(sent_at)) <= TOLERANCE_SECONDS):
        return False
    signed = f"{headers.get('Webhook-Id', '')}.{sent_at}.".encode() + body
    digest = hmac.digest(base64.b64decode(secret.removeprefix(PREFIX)), signed, "sha256")
    expected = f"v1,{base64.b64encode(digest).decode()}"
    return any(constant_time_compare(given, expected) for given in headers["Webhook-Signature"].split())
