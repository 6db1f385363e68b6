from datetime import datetime, timedelta

from django.utils import timezone
from pydantic import BaseModel, Field

from apps.accounts.api.schemas import FromRow
from apps.accounts.audit import audit
from apps.accounts.authentication import Request, bearer_token
from apps.accounts.tokens import issue_token
from apps.common.api import Body, Page, Router
from apps.common.errors import Forbidden, NotFound

router = Router()


class TokenOut(FromRow):
    id: str
    name: str
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None


class NewToken(Body):
    name: str = Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]*$")
    days: int | None = Field(default=None, ge=1, le=3650, description="Its life. Null never expires.")


class TokenSecret(BaseModel):
    token: str = Field(description="Shown only this once.")


@router.get("/tokens", response=Page[TokenOut])
def list_tokens(request: Request) -> Page[TokenOut]:
    return Page(items=[TokenOut.model_validate(token) for token in request.auth.tokens.order_by("-pk")])


@router.post("/tokens", response=TokenSecret)
def create_token(request: Request, body: NewToken) -> TokenSecret:
    """Needs a login, so that a leaked token cannot make one that outlives it."""
    if bearer_token(request.headers.get("Authorization", "")) is not None:
        raise Forbidden("A token cannot make tokens. Sign in.", ko="토큰으로는 토큰을 만들 수 없습니다. 로그인하세요.")
    expires_at = timezone.now() + timedelta(days=body.days) if body.days else None
    secret = issue_token(request.auth, body.name, expires_at)
    audit(request.auth, "token.create", name=body.name)
    return TokenSecret(token=secret)


@router.delete("/tokens/{id}", response={204: None})
def revoke_token(request: Request, id: str) -> None:
    token = request.auth.tokens.filter(pk=id).first()
    if token is None:
        raise NotFound("You have no such token.", ko="없는 토큰입니다.")
    token.delete()
    audit(request.auth, "token.revoke", id, name=token.name)
