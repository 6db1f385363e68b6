from typing import Literal

from pydantic import BaseModel, Field

from apps.accounts.access import fetch, permitted
from apps.accounts.api.schemas import FromRow, Person
from apps.accounts.authentication import Request
from apps.accounts.models import Share
from apps.accounts.sharing import replace_shares, shareable_model
from apps.common.api import Body, Router
from apps.common.errors import UserError

router = Router()


class Grant(Body):
    user: int | None = Field(description="A user's id, or null for everyone who can sign in.", ge=1, lt=2**63)
    level: Literal["use", "edit"]


class Grants(Body):
    shares: list[Grant] = Field(max_length=1000)


class ShareOut(FromRow):
    user: Person | None
    level: Literal["use", "edit"]


class Sharing(BaseModel):
    owner: Person
    can_manage: bool
    shares: list[ShareOut]


@router.get("/shares/{kind}/{id}", response=Sharing)
def get_shares(request: Request, kind: str, id: str) -> Sharing:
    """Who may use an object. Only those who may change that see the other people's shares."""
    model = shareable_model(kind)
    shared = fetch(request.auth, "use", model, pk=id)
    can_manage = permitted(request.auth, "manage", model).filter(pk=id).exists()
    shares = Share.objects.filter(kind=kind, object_id=id).select_related("user").order_by("pk")
    return Sharing(
        owner=Person.model_validate(shared.owner),
        can_manage=can_manage,
        shares=[ShareOut.model_validate(share) for share in shares if can_manage or share.user in (None, request.auth)],
    )


@router.put("/shares/{kind}/{id}", response=Sharing)
def set_shares(request: Request, kind: str, id: str, body: Grants) -> Sharing:
    """Replace an object's shares. An empty list makes it private."""
    shared = fetch(request.auth, "manage", shareable_model(kind), pk=id)
    levels: dict[int | None, str] = {grant.user: grant.level for grant in body.shares}
    if len(levels) < len(body.shares):
        raise UserError("List each user once.", ko="같은 사용자를 한 번만 지정하세요.", field="shares")
    replace_shares(request.auth, shared, levels)
    return get_shares(request, kind, id)
