"""Using a connection: `connection = await open_connection(ctx, params.connection, Postgres)`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from apps.accounts import access
from apps.common.errors import NotFound, UserError
from apps.common.recent import recent
from apps.common.redaction import encoded_forms, redact
from apps.connections import secrecy
from apps.connections.breakers import Dependency
from apps.connections.egress import Endpoint, Refused
from apps.connections.kinds import Settings, all_kinds, kind_named
from apps.connections.models import Connection
from apps.connections.naming import usable_named

S = TypeVar("S", bound=Settings)


class Caller(Protocol):
    """What is needed of a node's context."""

    user_id: int

    def hide(self, *secrets: str) -> None: ...


@dataclass(frozen=True)
class Opened(Generic[S]):
    """A connection with its secrets. Open it again for each step, so that access is checked when it is used."""

    id: str
    name: str
    kind: str
    settings: S = field(repr=False)
    endpoint: Endpoint
    trusted: bool  # pass it to the egress guard, for this endpoint only
    rate_limit: int | None
    hidden: tuple[str, ...] = field(repr=False)
    on_hide: Callable[..., None] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def dependency(self) -> Dependency:
        """For `breakers.protected`. `http.request` applies it by itself."""
        own = Dependency(f"connection:{self.id}", self.name, kind_named(self.kind).category)
        breaker = Dependency.host(self.endpoint) if self.settings.shares_host_breaker else own
        return replace(breaker, pace_key=own.key, per_minute=self.rate_limit, redact=self.redact)

    def redact(self, text: str) -> str:
        return redact(text, self.hidden, is_error=True)

    def hide(self, *secrets: str) -> None:
        """Also redact a secret that was obtained with this connection, such as an access token."""
        forms = [form for form in encoded_forms(secrets) if form not in self.hidden]
        object.__setattr__(self, "hidden", (*forms, *self.hidden))
        if self.on_hide:
            self.on_hide(*forms)

    def require_endpoint(self, endpoint: Endpoint) -> None:
        if endpoint != self.endpoint:
            raise Refused(
                f"The connection “{self.name}” is for {self.endpoint}, so it is not sent to {endpoint}.",
                ko=f"“{self.name}” 연결은 {self.endpoint} 전용이므로 {endpoint}(으)로 보내지 않습니다.",
                code="connection.other_host",
                field="connection",
            )


def unlock(row: Connection) -> Opened[Any]:
    """Decrypt a row that the caller has already been permitted to use."""
    secrets = secrecy.decrypt(row.secrets)
    settings = kind_named(row.kind).settings.model_validate(row.settings | secrets)
    hidden = encoded_forms([*secrets.values(), *settings.derived_secrets()])
    return Opened(row.id, row.name, row.kind, settings, settings.endpoint(), row.trusted, row.rate_limit, hidden)


def _look_up(user_id: int, name: str) -> Opened[Any]:
    if row := usable_named(access.user_by_id(user_id), name):
        return unlock(row)
    raise NotFound(
        f"There is no connection “{name[:100]}” for you. Add it on the Connections page, or have it shared.",
        ko=f"사용할 수 있는 “{name[:100]}” 연결이 없습니다. 연결 페이지에서 추가하거나 공유를 요청하세요.",
        code="connection.not_found",
        field="connection",
    )


def _wrong_kind(found: Opened[Any], fitting: Iterable[str]) -> UserError:
    kinds = ", ".join(fitting)
    return UserError(
        f"The connection “{found.name}” is of the kind {found.kind}. Choose one of the kind {kinds}.",
        ko=f"“{found.name}” 연결의 종류는 {found.kind}입니다. {kinds} 종류의 연결을 고르세요.",
        code="connection.wrong_kind",
        field="connection",
    )


def require_usable(user_id: int, name: str, options: Mapping[str, Any]) -> None:
    """For a parameter whose widget has these options."""
    found = _look_up(user_id, name)
    if found.kind not in options.get("kinds", [found.kind]):
        raise _wrong_kind(found, options["kinds"])


async def open_for(user_id: int, name: str, expected: type[S]) -> Opened[S]:
    """Open a connection outside a run. Pass its errors through `redact` before they are shown or stored.

    `expected` is a kind's class, or a base class of several.
    """
    found = await recent(_look_up, user_id, name)
    if not isinstance(found.settings, expected):
        raise _wrong_kind(found, (kind.name for kind in all_kinds().values() if issubclass(kind.settings, expected)))
    return replace(found)


async def open_connection(ctx: Caller, name: str, expected: type[S]) -> Opened[S]:
    """Open a connection that the run may use, and redact its secrets from the run."""
    found = await open_for(ctx.user_id, name, expected)
    ctx.hide(*found.hidden)
    return replace(found, on_hide=ctx.hide)
