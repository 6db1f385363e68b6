"""Making and changing connections."""

from collections.abc import Mapping
from typing import Any

from django.db import IntegrityError, transaction
from pydantic import ValidationError

from apps.accounts.audit import audit
from apps.accounts.models import User
from apps.common.errors import Conflict, UserError
from apps.common.validation import explain
from apps.connections import secrecy
from apps.connections.kinds import Settings, kind_named
from apps.connections.models import Connection
from apps.connections.naming import claim_name


def apply_fields(user: User, row: Connection, given: dict[str, Any]) -> None:
    """Set the given fields of the row's kind, without saving. A secret that is left out stays as it is."""
    declared = kind_named(row.kind).settings
    secret_fields = declared.secret_fields()
    kept = [name for name in row.secrets_set if name not in given]
    stored = secrecy.decrypt(row.secrets) if kept else {}
    merged = (row.settings or {}) | {name: stored[name] for name in kept} | given
    settings = _validate(declared, {name: value for name, value in merged.items() if value is not None})
    endpoint = ", ".join(map(str, [settings.endpoint(), *settings.other_endpoints()]))
    if endpoint != row.endpoint:
        if kept:
            raise UserError(
                f"The saved credentials are for {row.endpoint}. To use another address, enter them again.",
                ko=f"저장된 인증 정보는 {row.endpoint} 전용입니다. 주소를 바꾸려면 다시 입력하세요.",
                code="connection.secret_needed",
                field=kept[0],
            )
        row.endpoint, row.trusted = endpoint, user.is_admin
    secrets = {name: value for name in secret_fields if (value := getattr(settings, name))}
    row.settings = settings.model_dump(exclude=set(secret_fields))
    row.secrets, row.secrets_set = secrecy.encrypt(secrets), list(secrets)


def _validate(declared: type[Settings], fields: dict[str, Any]) -> Settings:
    try:
        return declared.model_validate(fields)
    except ValidationError as error:
        raise _explained(declared, error.errors()[0]) from None


def _explained(declared: type[Settings], problem: Mapping[str, Any]) -> UserError:
    """A kind's own check gives its reason in both languages, as the arguments of a `ValueError`."""
    name, *inner = problem["loc"] or [""]
    if problem["type"] == "missing" and not inner:
        return declared.missing(name)
    english, korean = declared.title_of(name) if name else ("Connection", "연결")
    field = ".".join(map(str, problem["loc"])) if inner and isinstance(inner[0], int) else name
    reasons: tuple[str, ...] = getattr(problem.get("ctx", {}).get("error"), "args", ())
    if len(reasons) == 2:
        return UserError(f"“{english}”: {reasons[0]}.", ko=f"“{korean}”: {reasons[1]}.", field=field)
    return explain(problem, field, (english, korean))


def save(user: User, row: Connection, action: str) -> None:
    try:
        with transaction.atomic():
            claim_name(row)
            row.save()
            audit(user, action, row.id, name=row.name, kind=row.kind, endpoint=row.endpoint)
    except IntegrityError:
        raise Conflict(
            f"A connection named “{row.name}” already exists. Choose another name.",
            ko=f"“{row.name}” 연결이 이미 있습니다. 다른 이름을 고르세요.",
            field="name",
        ) from None
