"""Kinds of connection. An app declares its own in `connection_kinds.py`, or in any module of a package of that name.

@kind("postgres", title=("PostgreSQL", "PostgreSQL"), icon="database", category="database", ko="...")
class Postgres(Settings):
    '''The first paragraph describes it in English.'''

    host: Host = param(("Host", "호스트"))
    port: Port = param(("Port", "포트"), 5432)
    password: str = secret(("Password", "비밀번호"), "")

    def endpoint(self) -> Endpoint:
        return Endpoint("postgres", self.host, self.port)

    async def test(self, connection: Opened[Self]) -> str | None: ...
"""

import functools
import inspect
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeVar
from urllib.parse import urlsplit

from django.apps import apps
from django.utils.module_loading import module_has_submodule
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints
from pydantic_core import PydanticUndefined

from apps.common.errors import UserError
from apps.common.forms import Text, param
from apps.connections.addresses import normal_host
from apps.connections.egress import Endpoint

if TYPE_CHECKING:
    from apps.connections.opening import Opened

S = TypeVar("S", bound="Settings")


def _web_address(url: str) -> str:
    try:
        Endpoint.of_url(url := url.strip())
    except ValueError:
        raise ValueError(
            "write a full address that starts with https:// or http://",
            "https:// 또는 http://로 시작하는 전체 주소를 입력하세요",
        ) from None
    if "@" in urlsplit(url).netloc:
        raise ValueError(
            "leave the user name and password out of the address", "주소에서 사용자 이름과 비밀번호를 빼세요"
        )
    return url


def _host(host: str) -> str:
    host = normal_host(host.strip().strip("[]"))
    if not host or host.count(":") == 1 or any(character in host for character in "/@, \t\r\n"):
        raise ValueError(
            "write only the host's name or address, such as mail.example.com",
            "mail.example.com처럼 호스트 이름이나 주소만 입력하세요",
        )
    return host


WebAddress = Annotated[str, Field(max_length=2000), AfterValidator(_web_address)]
Host = Annotated[str, Field(max_length=253), AfterValidator(_host)]
Token = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00-\x1f]*$")]
Port = Annotated[int, Field(ge=1, le=65535)]


def secret(title: Text, default: Any = PydanticUndefined, **declaration: Any) -> Any:
    """Like `param`, for text that is stored encrypted, never shown again, and redacted from runs."""
    return param(title, default, widget="secret", repr=False, **declaration)


class Settings(BaseModel):
    """The fields of a kind. `id`, `name`, `kind` and `rate_limit` are taken."""

    model_config = ConfigDict(extra="forbid", defer_build=True, hide_input_in_errors=True, coerce_numbers_to_str=True)

    # True if calls count against the breaker of the host and port. Otherwise the connection has its own.
    shares_host_breaker: ClassVar[bool] = False

    def endpoint(self) -> Endpoint:
        """Where the secrets go. To change it, one must enter them again."""
        raise NotImplementedError

    def other_endpoints(self) -> Iterable[Endpoint]:
        """Any further places that secrets go to, such as a token server. They are bound in the same way."""
        return ()

    async def test(self, connection: "Opened[Self]") -> str | None:
        """Raise an `XgenError` unless it works; may return a short detail. Breakers and rate limits are off.

        It changes nothing and costs nothing.
        """
        raise NotImplementedError

    async def suggestions(self, connection: "Opened[Self]") -> dict[str, list[str]]:
        """After a good test: the values to offer in fields whose widget is "suggested"."""
        return {}

    async def probe(self, connection: "Opened[Self]") -> str | None:
        """The dashboard's check, which nobody asks for. Override it if `test` is not harmless to repeat."""
        return await self.test(connection)

    async def credentials(self, connection: "Opened[Self]") -> tuple[dict[str, str], dict[str, str]]:
        """The headers and query parameters that `http.request` adds to calls to the endpoint."""
        return {}, {}

    def renew(self, connection: "Opened[Self]", sent: Mapping[str, str]) -> bool:
        """A call with these headers got a 401. True if `credentials` will now give others, worth one more try."""
        return False

    def derived_secrets(self) -> Iterable[str]:
        """What else to redact, such as the `user:password` of basic authentication. Encodings are added."""
        return ()

    def require(self, *names: str) -> None:
        """For a validator, where one field's value makes others necessary."""
        for name in names:
            if not getattr(self, name):
                raise self.missing(name)

    @classmethod
    def missing(cls, name: str) -> UserError:
        english, korean = cls.title_of(name)
        return UserError(f"Fill in “{english}”.", ko=f"“{korean}”을(를) 입력하세요.", field=name)

    @classmethod
    def title_of(cls, name: str) -> Text:
        return cls._ui(name).get("title", (name, name))

    @classmethod
    def secret_fields(cls) -> list[str]:
        return [name for name in cls.model_fields if cls._ui(name).get("widget") == "secret"]

    @classmethod
    def _ui(cls, name: str) -> dict[str, Any]:
        extra: Any = getattr(cls.model_fields.get(name), "json_schema_extra", None) or {}
        return extra.get("x-ui", {})


@dataclass(frozen=True)
class Kind:
    name: str
    settings: type[Settings]
    title: Text
    description: Text
    icon: str  # a Tabler icon's name
    category: str  # its kind on the dashboard, such as "model" or "database"


_registry: dict[str, Kind] = {}


def kind(name: str, *, title: Text, ko: str, icon: str, category: str = "service") -> Callable[[type[S]], type[S]]:
    def register(settings: type[S]) -> type[S]:
        english = " ".join((inspect.getdoc(settings) or "").split("\n\n")[0].split())
        _registry[name] = Kind(name, settings, title, (english, ko), icon, category)
        return settings

    return register


@functools.cache
def all_kinds() -> dict[str, Kind]:
    for app in apps.get_app_configs():
        if app.module and module_has_submodule(app.module, "connection_kinds"):
            package = import_module(f"{app.name}.connection_kinds")
            for module in pkgutil.iter_modules(getattr(package, "__path__", [])):
                import_module(f"{package.__name__}.{module.name}")
    return _registry


def kind_named(name: str) -> Kind:
    if found := all_kinds().get(name):
        return found
    known = ", ".join(sorted(all_kinds()))
    raise UserError(
        f"“{name[:100]}” is not a kind of connection. Choose one of: {known}.",
        ko=f"“{name[:100]}”은(는) 연결 종류가 아닙니다. 다음 중에서 고르세요: {known}.",
        field="kind",
    )
