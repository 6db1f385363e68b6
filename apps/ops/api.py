from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from msgspec.structs import asdict
from pydantic import BaseModel, Field

from apps.accounts import access
from apps.accounts.audit import audit
from apps.accounts.authentication import Request
from apps.common.api import Body, Page, Router
from apps.common.db import db
from apps.connections.breakers import control
from apps.connections.breakers.rules import State
from apps.ops import health
from apps.ops.retention import Outcome, apply_retention, own_days
from apps.search import administration
from apps.workflows.models import Workflow

router = Router(tags=["operations"])


class RetentionOut(BaseModel):
    days: int
    own: bool = Field(description="The workflow sets its own period, which the size limits never shorten.")


class BreakerOut(BaseModel):
    key: str
    name: str
    kind: str
    state: State
    failures: int
    last_error: str
    next_probe: float | None = Field(description="Seconds since 1970.")


class BreakerKey(Body):
    key: str


@router.get("/retention", response=RetentionOut)
def retention_period(request: Request, workflow: str = "") -> dict[str, Any]:
    """How long ended runs are kept."""
    own = own_days(access.permitted(request.auth, "use", Workflow).filter(pk=workflow)).get(workflow)
    return {"days": own or settings.RETENTION_DAYS, "own": bool(own)}


@router.post("/ops/retention", response=Outcome)
async def apply_retention_now(request: Request) -> Outcome:
    access.require_admin(request.auth)
    await db(audit, request.auth, "retention.apply")
    return await apply_retention()


@router.get("/ops/health", response=health.Report)
async def health_report(request: Request) -> health.Report:
    """At most 30 seconds old."""
    access.require_admin(request.auth)
    return await health.report()


@router.post("/ops/health", response=health.Report)
async def check_health_now(request: Request) -> health.Report:
    access.require_admin(request.auth)
    return await health.report(max_age=0)


@router.get("/ops/breakers", response=Page[BreakerOut])
async def list_breakers(request: Request) -> dict[str, Any]:
    access.require_admin(request.auth)
    return {"items": [asdict(breaker) for breaker in await control.list_breakers()]}


@router.post("/ops/breakers/reset", response=BreakerOut)
async def reset_breaker(request: Request, body: BreakerKey) -> dict[str, Any]:
    access.require_admin(request.auth)
    breaker = await control.reset(body.key, request.auth.username)
    await db(audit, request.auth, "breaker.reset", name=breaker.name)
    return asdict(breaker)


@router.post("/ops/breakers/open", response=BreakerOut)
async def force_breaker_open(request: Request, body: BreakerKey) -> dict[str, Any]:
    access.require_admin(request.auth)
    breaker = await control.force_open(body.key, request.auth.username)
    await db(audit, request.auth, "breaker.force_open", name=breaker.name)
    return asdict(breaker)


@router.post("/ops/collections/{collection_id}/reindex", response={204: None})
async def reindex_collection(request: Request, collection_id: str) -> None:
    await _administer(request, administration.reindex, collection_id)


@router.post("/ops/collections/{collection_id}/optimise", response={204: None})
async def optimise_collection(request: Request, collection_id: str) -> None:
    await _administer(request, administration.optimise, collection_id)


async def _administer(request: Request, action: Callable[[str], Awaitable[None]], collection_id: str) -> None:
    access.require_admin(request.auth)
    await action(collection_id)
    await db(audit, request.auth, f"collection.{action.__name__}", collection_id)
