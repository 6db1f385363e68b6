from datetime import datetime
from typing import Any

from ninja import Query
from pydantic import BaseModel, Field

from apps.accounts.access import require_admin
from apps.accounts.api.schemas import FromRow, Line
from apps.accounts.authentication import Request
from apps.accounts.models import AuditEntry
from apps.common.api import Page, Router

router = Router()
PAGE_SIZE = 100


class AuditOut(FromRow):
    id: int
    at: datetime
    actor: str
    action: str
    object_id: str
    detail: dict[str, Any]


class AuditFilter(BaseModel):
    actor: Line = ""
    action: Line = Field(default="", description="Part of an action's name, such as “share”.")
    object: Line = ""
    cursor: int | None = None


@router.get("/audit", response=Page[AuditOut])
def list_audit_entries(request: Request, filters: Query[AuditFilter]) -> Page[AuditOut]:
    """Newest first."""
    require_admin(request.auth)
    lookups = {
        "actor__iexact": filters.actor,
        "action__icontains": filters.action,
        "object_id": filters.object,
        "pk__lt": filters.cursor,
    }
    entries = AuditEntry.objects.filter(**{name: value for name, value in lookups.items() if value}).order_by("-pk")
    items = [AuditOut.model_validate(entry) for entry in entries[: PAGE_SIZE + 1]]
    return Page(items=items[:PAGE_SIZE], next=str(items[PAGE_SIZE - 1].id) if len(items) > PAGE_SIZE else None)
