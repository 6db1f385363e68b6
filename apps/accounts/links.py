"""One-time links: the first admin, invitations and password resets."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from apps.accounts.audit import audit
from apps.accounts.models import Link, User
from apps.accounts.people import add_person, admins_who_can_sign_in, find_person, store_password
from apps.accounts.throttling import forgive
from apps.accounts.tokens import digest
from apps.common.errors import NotFound

LIFE = {"setup": timedelta(days=7), "invite": timedelta(days=7), "reset": timedelta(days=1)}


def make_link(purpose: str, role: str, *, user: User | None = None, by: User | None = None, note: str = "") -> str:
    """The new link's path. Its secret is in the fragment, which no server or proxy logs."""
    secret, now = secrets.token_urlsafe(32), timezone.now()
    Link.objects.filter(expires_at__lt=now).delete()
    if user:
        user.links.all().delete()
    Link.objects.create(
        purpose=purpose,
        digest=digest(secret),
        role=role,
        user=user,
        made_by=by,
        note=note,
        expires_at=now + LIFE[purpose],
    )
    return f"/setup#token={secret}"


def _spent() -> NotFound:
    return NotFound(
        "This link has been used or has expired. Ask an admin for a new one.",
        ko="이미 사용했거나 만료된 링크입니다. 관리자에게 새 링크를 요청하세요.",
        code="link.invalid",
    )


def open_link(secret: str) -> Link:
    link = Link.objects.select_related("user").filter(digest=digest(secret), expires_at__gt=timezone.now()).first()
    if link is None or (link.user and not link.user.is_active):
        raise _spent()
    if link.purpose == Link.Purpose.SETUP and admins_who_can_sign_in().exists():
        raise _spent()
    return link


@transaction.atomic
def accept_link(secret: str, username: str, hashed_password: str) -> User:
    link = open_link(secret)
    if not link.delete()[0]:
        raise _spent()
    user = link.user or _waiting_admin(link, username) or add_person(username, link.role)
    store_password(user, hashed_password)
    forgive(user.username)
    audit(user, f"user.accept_{link.purpose}", str(user.pk), role=user.role)
    return user


def _waiting_admin(link: Link, username: str) -> User | None:
    """The first admin may be one that `xgen user add` made."""
    user = find_person(username) if link.purpose == Link.Purpose.SETUP else None
    return user if user and user.is_admin and user.is_active else None
