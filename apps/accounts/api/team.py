from datetime import datetime

from django.conf import settings
from django.db.models import Count
from django.utils import timezone
from pydantic import BaseModel, Field

from apps.accounts.access import require_admin, require_editor
from apps.accounts.api.schemas import FromRow, Line, Person, RoleName
from apps.accounts.audit import audit
from apps.accounts.authentication import Request
from apps.accounts.links import make_link
from apps.accounts.models import Link
from apps.accounts.people import change_person, people, person
from apps.common.api import Body, Page, Router
from apps.common.errors import Conflict, NotFound

router = Router()


class Member(Person):
    is_active: bool
    has_password: bool
    last_login: datetime | None
    token_count: int


class MemberChange(Body):
    role: RoleName | None = None
    is_active: bool | None = None


class Invitation(FromRow):
    id: str
    role: RoleName
    note: str
    expires_at: datetime


class NewInvitation(Body):
    role: RoleName
    note: Line = Field(default="", description="Who it is for.")


class OneTimeLink(BaseModel):
    url: str = Field(description="Shown only this once. It is a path unless XGEN_PUBLIC_URL is set.")


@router.get("/users", response=Page[Person])
def list_users(request: Request) -> Page[Person]:
    """Everyone who can be given a share or asked to approve."""
    require_editor(request.auth)
    return Page(items=[Person.model_validate(user) for user in people().filter(is_active=True).order_by("username")])


@router.get("/team", response=Page[Member])
def list_members(request: Request) -> Page[Member]:
    require_admin(request.auth)
    users = people().annotate(token_count=Count("tokens")).order_by("-is_active", "username")
    return Page(items=[Member(**vars(user), has_password=user.has_usable_password()) for user in users])


@router.patch("/team/{int:id}", response=Person)
def change_member(request: Request, id: int, body: MemberChange) -> Person:
    """Change a role, or deactivate an account. Accounts are never deleted, since history names them."""
    require_admin(request.auth)
    user = person(id)
    change_person(user, role=body.role, is_active=body.is_active)
    audit(request.auth, "user.change", str(id), name=user.username, **body.model_dump(exclude_none=True))
    return Person.model_validate(user)


@router.post("/team/{int:id}/reset", response=OneTimeLink)
def make_reset_link(request: Request, id: int) -> OneTimeLink:
    """A link where this person chooses a new password."""
    require_admin(request.auth)
    user = person(id)
    if not user.is_active:
        raise Conflict("Reactivate this account first.", ko="먼저 이 계정을 다시 활성화하세요.")
    path = make_link(Link.Purpose.RESET, user.role, user=user, by=request.auth)
    audit(request.auth, "user.reset_link", str(id), name=user.username)
    return OneTimeLink(url=settings.PUBLIC_URL + path)


@router.delete("/team/{int:id}/tokens", response={204: None})
def revoke_members_tokens(request: Request, id: int) -> None:
    require_admin(request.auth)
    user = person(id)
    count, _ = user.tokens.all().delete()
    audit(request.auth, "token.revoke_all", str(id), name=user.username, count=count)


@router.get("/invitations", response=Page[Invitation])
def list_invitations(request: Request) -> Page[Invitation]:
    require_admin(request.auth)
    links = Link.objects.filter(purpose=Link.Purpose.INVITE, expires_at__gt=timezone.now()).order_by("-pk")
    return Page(items=[Invitation.model_validate(link) for link in links])


@router.post("/invitations", response=OneTimeLink)
def invite(request: Request, body: NewInvitation) -> OneTimeLink:
    """A link where one person chooses a name and a password."""
    require_admin(request.auth)
    path = make_link(Link.Purpose.INVITE, body.role, by=request.auth, note=body.note)
    audit(request.auth, "invitation.create", role=body.role, note=body.note)
    return OneTimeLink(url=settings.PUBLIC_URL + path)


@router.delete("/invitations/{id}", response={204: None})
def withdraw_invitation(request: Request, id: str) -> None:
    require_admin(request.auth)
    link = Link.objects.filter(purpose=Link.Purpose.INVITE, pk=id).first()
    if link is None:
        raise NotFound("This invitation has been used or withdrawn.", ko="이미 사용했거나 철회한 초대입니다.")
    link.delete()
    audit(request.auth, "invitation.withdraw", id, role=link.role, note=link.note)
