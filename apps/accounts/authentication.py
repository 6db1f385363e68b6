"""Who is calling: a bearer token, or a login cookie with its CSRF token."""

import copy

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest
from ninja.security.base import AuthBase
from ninja.utils import check_csrf

from apps.accounts.models import User
from apps.accounts.tokens import token_user
from apps.common.errors import Forbidden, Unauthenticated
from apps.common.recent import recent


class Request(HttpRequest):
    """The type of an API view's first argument."""

    auth: User


def session_user(session_key: str) -> User:
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = get_user(request)
    if isinstance(user, User) and not user.is_system:
        return user
    raise Unauthenticated("Sign in, or send an API token.", ko="로그인하거나 API 토큰을 보내세요.")


def bearer_token(authorization: str) -> str | None:
    scheme, _, secret = authorization.partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


async def identify(token: str | None, cookies: dict[str, str]) -> User:
    if token is not None:
        return await recent(token_user, token)
    return await recent(session_user, cookies.get(settings.SESSION_COOKIE_NAME, ""))


def require_csrf_token(request: HttpRequest) -> None:
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    # For a POST, Django looks for the token in the form first, which would parse a whole upload on the event loop.
    headers_only = copy.copy(request)
    headers_only.method = "PUT"
    if check_csrf(headers_only):
        raise Forbidden(
            "The CSRF check failed. Reload the page.", ko="CSRF 확인에 실패했습니다. 새로 고치세요.", code="csrf"
        )


class TokenOrLogin(AuthBase):
    openapi_type = "http"
    openapi_scheme = "bearer"

    async def __call__(self, request: HttpRequest) -> User:
        token = bearer_token(request.META.get("HTTP_AUTHORIZATION", ""))
        user = await identify(token, request.COOKIES)
        if token is None:
            require_csrf_token(request)
        return user
