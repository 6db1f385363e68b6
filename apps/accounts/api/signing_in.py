"""The routes under /auth/, which run with Django's session and CSRF middleware."""

from typing import Literal

from django.contrib import auth
from django.http import HttpRequest
from django.middleware.csrf import get_token
from pydantic import BaseModel

from apps.accounts.api.schemas import Line, Person, RoleName, Secret
from apps.accounts.audit import audit
from apps.accounts.authentication import Request, bearer_token, identify, require_csrf_token
from apps.accounts.first_admin import needs_setup
from apps.accounts.links import accept_link, open_link
from apps.accounts.models import User
from apps.accounts.passwords import hash_off_loop, password_matches
from apps.accounts.people import find_person, store_password
from apps.accounts.throttling import begin_attempt, client_address, forgive
from apps.common.api import Body, Router
from apps.common.db import db
from apps.common.errors import Unauthenticated, UserError

router = Router()


class Me(BaseModel):
    user: Person | None
    needs_setup: bool = False


class Login(Body):
    username: Line
    password: Secret


class LinkToken(Body):
    token: Secret


class AcceptLink(LinkToken):
    username: Line = ""
    password: Secret


class LinkOut(BaseModel):
    purpose: Literal["setup", "invite", "reset"]
    role: RoleName
    username: str | None


class ChangePassword(Body):
    current: Secret
    password: Secret


@router.get("/auth/me", response=Me, auth=None)
async def me(request: HttpRequest) -> Me:
    """Who is calling, if anyone. Sets the CSRF cookie."""
    get_token(request)
    try:
        user = await identify(bearer_token(request.headers.get("Authorization", "")), request.COOKIES)
    except Unauthenticated:
        return Me(user=None, needs_setup=await db(needs_setup))
    return Me(user=Person.model_validate(user))


@router.post("/auth/login", response=Me, auth=None)
async def login(request: HttpRequest, body: Login) -> Me:
    require_csrf_token(request)
    if user := await _prove(request, body.username, body.password):
        return await db(_sign_in, request, user)
    raise Unauthenticated(
        "The user name or password is wrong.", ko="사용자 이름 또는 비밀번호가 틀렸습니다.", code="login.wrong"
    )


@router.post("/auth/logout", response=Me, auth=None)
def logout(request: HttpRequest) -> Me:
    require_csrf_token(request)
    auth.logout(request)
    return Me(user=None)


@router.post("/auth/link", response=LinkOut, auth=None)
def describe_link(request: HttpRequest, body: LinkToken) -> dict[str, str | None]:
    """What a one-time link is for."""
    link = open_link(body.token)
    return {"purpose": link.purpose, "role": link.role, "username": link.user.username if link.user else None}


@router.post("/auth/setup", response=Me, auth=None)
async def set_up_account(request: HttpRequest, body: AcceptLink) -> Me:
    """Use a one-time link (first admin, invitation or password reset), and sign in."""
    require_csrf_token(request)
    await db(open_link, body.token)
    user = await db(accept_link, body.token, body.username, await hash_off_loop(body.password))
    return await db(_sign_in, request, user)


@router.post("/auth/password", response=Me)
async def change_password(request: Request, body: ChangePassword) -> Me:
    """Change your password. Your other logins end."""
    user = await _prove(request, request.auth.username, body.current)
    if user is None:
        raise UserError("The current password is wrong.", ko="현재 비밀번호가 틀렸습니다.", field="current")
    await db(store_password, user, await hash_off_loop(body.password))
    await db(audit, user, "user.change_password", str(user.pk))
    return await db(_sign_in, request, user)


async def _prove(request: HttpRequest, name: str, password: str) -> User | None:
    address = client_address(request)
    await db(begin_attempt, name, address)
    user = await db(find_person, name)
    matches = await password_matches(password, user.password if user else "")
    if user is None:
        return None  # not logged, since an unknown name is often a password typed in the wrong box
    if not (matches and user.is_active):
        await db(audit, user, "user.login_failed", str(user.pk), address=address)
        return None
    await db(forgive, name, address)
    return user


def _sign_in(request: HttpRequest, user: User) -> Me:
    auth.login(request, user)
    audit(user, "user.login", str(user.pk), address=client_address(request))
    return Me(user=Person.model_validate(user))
