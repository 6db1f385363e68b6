"""Limits on wrong passwords. Attempts are rows, so every web process counts the same ones."""

import math
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from apps.accounts.models import LoginAttempt
from apps.accounts.people import normal_name
from apps.common.errors import RateLimited

WINDOW = timedelta(minutes=15)
# The limit on a name alone is loose, so that one stranger cannot lock its owner out.
LIMITS = {("name", "address"): 10, ("name",): 100, ("address",): 200}


def client_address(request: HttpRequest) -> str:
    # Behind the TLS proxy, only the last entry is the proxy's own word.
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    return (forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", ""))[:64]


def _key(name: str) -> str:
    return normal_name(name).upper()[:150]


def begin_attempt(name: str, address: str) -> None:
    """Count an attempt before its password is checked, so that a burst cannot outrun the limit."""
    start = timezone.now() - WINDOW
    LoginAttempt.objects.filter(at__lt=start).delete()
    attempt = LoginAttempt.objects.create(name=_key(name), address=address)
    for fields, limit in LIMITS.items():
        others = LoginAttempt.objects.filter(**{field: getattr(attempt, field) for field in fields})
        if oldest := others.exclude(pk=attempt.pk).order_by("-at")[limit - 1 :].first():
            attempt.delete()
            seconds = max(1.0, (oldest.at - start).total_seconds())
            minutes = math.ceil(seconds / 60)
            raise RateLimited(
                f"Too many wrong passwords. Try again in {minutes} min, or ask an admin for a reset link.",
                ko=f"비밀번호를 여러 번 틀렸습니다. {minutes}분 뒤에 시도하거나 관리자에게 재설정 링크를 요청하세요.",
                code="login.throttled",
                retry_after=seconds,
            )


def forgive(name: str, address: str | None = None) -> None:
    attempts = LoginAttempt.objects.filter(name=_key(name))
    (attempts if address is None else attempts.filter(address=address)).delete()
