"""API tokens. Only their hashes are stored."""

import hashlib
import secrets

from apps.accounts.models import Token, User
from apps.common.errors import Unauthenticated


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(user: User, name: str = "") -> str:
    secret = f"xgen_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest(secret))
    return secret


def token_user(secret: str) -> User:
    if user := User.objects.filter(tokens__digest=digest(secret), is_active=True).first():
        return user
    raise Unauthenticated("This API token is not valid.", ko="API 토큰이 올바르지 않습니다.")
