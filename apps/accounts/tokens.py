"""API tokens. Only their hashes are stored."""

import hashlib
import secrets
from datetime import datetime, timedelta

from django.utils import timezone

from apps.accounts.models import Token, User
from apps.common.errors import Unauthenticated

LAST_USE_PRECISION = timedelta(minutes=10)  # so that a busy token does not cost a write per request


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(user: User, name: str = "", expires_at: datetime | None = None) -> str:
    secret = f"xgen_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest(secret), expires_at=expires_at)
    return secret


def token_user(secret: str) -> User:
    token = Token.objects.select_related("user").filter(digest=digest(secret), user__is_active=True).first()
    now = timezone.now()
    if token is None:
        raise Unauthenticated("This API token is not valid.", ko="API 토큰이 올바르지 않습니다.")
    if token.expires_at and token.expires_at <= now:
        raise Unauthenticated("This API token has expired. Make a new one.", ko="만료된 API 토큰입니다. 새로 만드세요.")
    if token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token.user
