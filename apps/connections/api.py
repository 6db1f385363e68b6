import time
from collections.abc import Iterable
from typing import Any

from django.db import transaction

from apps.accounts import access
from apps.accounts.audit import audit
from apps.accounts.authentication import Request
from apps.accounts.models import Share, User
from apps.common.api import Page, Router
from apps.common.db import db
from apps.common.errors import UserError, XgenError
from apps.connections import naming, saving
from apps.connections.breakers.control import change_breaker
from apps.connections.checking import attempt, check
from apps.connections.kinds import all_kinds
from apps.connections.models import Connection
from apps.connections.opening import unlock
from apps.connections.schemas import (
    ConnectionChanges,
    ConnectionKindOut,
    ConnectionOut,
    ConnectionTestOut,
    NewConnection,
)

router = Router(tags=["connections"])


@router.get("/connection-kinds", response=Page[ConnectionKindOut])
def list_connection_kinds(request: Request) -> Page[ConnectionKindOut]:
    return Page(
        items=[
            ConnectionKindOut(
                kind=kind.name,
                title=kind.title,
                description=kind.description,
                icon=kind.icon,
                category=kind.category,
                form=kind.settings.model_json_schema(),
            )
            for kind in sorted(all_kinds().values(), key=lambda kind: (kind.category != "model", kind.title))
        ]
    )


@router.get("/connections", response=Page[ConnectionOut])
def list_connections(request: Request, kind: str = "") -> Page[ConnectionOut]:
    """The connections that you may use. `kind` is one kind, or several with commas between."""
    rows = access.permitted(request.auth, "use", Connection).select_related("owner").order_by("name")
    return Page(items=_describe(request.auth, rows.filter(kind__in=kind.split(",")) if kind else rows))


@router.post("/connections", response=ConnectionOut)
def create_connection(request: Request, body: NewConnection) -> ConnectionOut:
    saving.save(request.auth, row := _new(request.auth, body), "connection.create")
    return _describe(request.auth, [row])[0]


@router.post("/connections/test", response=ConnectionTestOut)
async def test_new_connection(request: Request, body: NewConnection) -> ConnectionTestOut:
    """Try a connection without saving it."""
    return await _test(await db(_new, request.auth, body))


@router.get("/connections/{id}", response=ConnectionOut)
def get_connection(request: Request, id: str) -> ConnectionOut:
    return _describe(request.auth, [access.fetch(request.auth, "use", Connection, id=id)])[0]


@router.patch("/connections/{id}", response=ConnectionOut)
async def change_connection(request: Request, id: str, body: ConnectionChanges) -> ConnectionOut:
    @transaction.atomic
    def change() -> Connection:
        saving.save(request.auth, row := _changed(request.auth, id, body), "connection.change")
        return row

    connection = unlock(row := await db(change))
    if not connection.settings.shares_host_breaker:  # what made it fail may have been mended
        await change_breaker(connection.dependency, lambda was: was if was.state == "forced_open" else was.reset())
    return (await db(_describe, request.auth, [row]))[0]


@router.post("/connections/{id}/test", response=ConnectionTestOut)
async def test_connection(request: Request, id: str, body: ConnectionChanges | None = None) -> ConnectionTestOut:
    """Try a saved connection, with the changes in the body if there are any. They are not saved."""
    if body and body.model_extra:
        return await _test(await db(_changed, request.auth, id, body))
    return await _test(await db(access.fetch, request.auth, "use", Connection, id=id))


@router.delete("/connections/{id}", response={204: None})
def delete_connection(request: Request, id: str, force: bool = False) -> None:
    """One that workflows or collections use is deleted only with `force`."""
    row = access.fetch(request.auth, "manage", Connection, id=id)
    if not force:
        naming.require_unused(request.auth, row)
    with transaction.atomic():
        audit(request.auth, "connection.delete", row.id, name=row.name)
        Share.objects.filter(kind=Connection.share_kind, object_id=row.id).delete()
        row.delete()


def _new(user: User, body: NewConnection) -> Connection:
    access.require_editor(user)
    row = Connection(owner=user, name=body.name, kind=body.kind, rate_limit=body.rate_limit)
    saving.apply_fields(user, row, body.model_extra or {})
    return row


def _changed(user: User, id: str, body: ConnectionChanges) -> Connection:
    row = access.fetch(user, "edit", Connection, id=id)
    if body.kind not in (None, row.kind):
        raise UserError(
            "A connection's kind cannot change. Add a new connection.",
            ko="연결의 종류는 바꿀 수 없습니다. 새 연결을 추가하세요.",
            field="kind",
        )
    naming.rename(row, body.name or row.name)
    if "rate_limit" in body.model_fields_set:
        row.rate_limit = body.rate_limit
    saving.apply_fields(user, row, body.model_extra or {})
    return row


async def _test(row: Connection) -> ConnectionTestOut:
    began, found = time.monotonic(), dict[str, Any]()
    try:
        found["detail"] = await check(connection := unlock(row))
        found["suggestions"] = await attempt(connection, connection.settings.suggestions(connection))
    except XgenError as failure:
        found["error"] = failure.as_dict()
    return ConnectionTestOut(ok="error" not in found, milliseconds=round((time.monotonic() - began) * 1000), **found)


def _describe(user: User, rows: Iterable[Connection]) -> list[ConnectionOut]:
    editable = set(access.permitted(user, "edit", Connection).values_list("id", flat=True))
    manageable = set(access.permitted(user, "manage", Connection).values_list("id", flat=True))
    return [
        ConnectionOut(
            id=row.id,
            name=row.name,
            former_names=row.former_names,
            kind=row.kind,
            owner=row.owner.username,
            endpoint=row.endpoint,
            trusted=row.trusted,
            rate_limit=row.rate_limit,
            settings=row.settings if row.id in editable else {},
            secrets_set=row.secrets_set,
            can_edit=row.id in editable,
            can_manage=row.id in manageable,
            updated_at=row.updated_at,
        )
        for row in rows
    ]
