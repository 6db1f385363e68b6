import base64
from collections.abc import Iterable, Mapping
from typing import Literal, Self

from pydantic import model_validator

from apps.common.forms import param
from apps.common.redaction import is_distinctive
from apps.connections import http, oauth
from apps.connections.egress import Endpoint
from apps.connections.kinds import Settings, Token, WebAddress, kind, secret
from apps.connections.opening import Opened

NEEDS = {
    "bearer": ["api_key"],
    "header": ["key_name", "api_key"],
    "query": ["key_name", "api_key"],
    "basic": ["username"],
    "oauth2": ["token_url", "client_id", "client_secret"],
}


@kind("http", title=("Web API", "웹 API"), icon="world", ko="HTTP 요청에 쓸 주소와 인증 정보입니다.")
class WebApi(Settings):
    """An address and its credentials, for HTTP requests."""

    shares_host_breaker = True

    base_url: WebAddress = param(
        ("Address", "주소"),
        help=("The credentials go to this host only.", "인증 정보는 이 호스트로만 전송됩니다."),
        options={"placeholder": "https://api.example.com/v1"},
    )
    auth: Literal["bearer", "header", "query", "basic", "oauth2", "none"] = param(
        ("Authentication", "인증 방식"),
        "bearer",
        choices={
            "bearer": ("Bearer token", "Bearer 토큰"),
            "header": ("API key in a header", "헤더의 API 키"),
            "query": ("API key in the address", "주소의 API 키"),
            "basic": ("User name and password", "사용자 이름과 비밀번호"),
            "oauth2": ("OAuth 2 client credentials", "OAuth 2 클라이언트 인증"),
            "none": ("None", "없음"),
        },
    )
    key_name: Token = param(
        ("Name of the key", "키 이름"),
        "",
        help=("Such as X-API-Key or serviceKey.", "예: X-API-Key, serviceKey"),
        show_if={"auth": ["header", "query"]},
    )
    api_key: Token = secret(
        ("API key or token", "API 키 또는 토큰"), "", show_if={"auth": ["bearer", "header", "query"]}
    )
    username: str = param(("User name", "사용자 이름"), "", show_if={"auth": ["basic"]})
    password: str = secret(("Password", "비밀번호"), "", show_if={"auth": ["basic"]})
    token_url: WebAddress | Literal[""] = param(("Token address", "토큰 주소"), "", show_if={"auth": ["oauth2"]})
    client_id: str = param(("Client ID", "클라이언트 ID"), "", show_if={"auth": ["oauth2"]})
    client_secret: str = secret(("Client secret", "클라이언트 시크릿"), "", show_if={"auth": ["oauth2"]})
    scope: str = param(("Scope", "범위"), "", show_if={"auth": ["oauth2"]})

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.require(*NEEDS.get(self.auth, ()))
        return self

    def endpoint(self) -> Endpoint:
        return Endpoint.of_url(self.base_url)

    def other_endpoints(self) -> Iterable[Endpoint]:
        return [Endpoint.of_url(self.token_url)] if self.token_url else []

    def derived_secrets(self) -> Iterable[str]:
        if self.auth == "query" and not is_distinctive(self.api_key):
            return [f"{self.key_name}={self.api_key}"]
        return [f"{self.username}:{self.password}"] if self.auth == "basic" else []

    async def credentials(self, connection: Opened[Self]) -> tuple[dict[str, str], dict[str, str]]:
        match self.auth:
            case "bearer":
                return {"Authorization": f"Bearer {self.api_key}"}, {}
            case "header":
                return {self.key_name: self.api_key}, {}
            case "query":
                return {}, {self.key_name: self.api_key}
            case "basic":
                pair = base64.b64encode(f"{self.username}:{self.password}".encode()).decode()
                return {"Authorization": f"Basic {pair}"}, {}
            case "oauth2":
                return {"Authorization": f"Bearer {await oauth.access_token(self._client(), connection)}"}, {}
        return {}, {}

    def renew(self, connection: Opened[Self], sent: Mapping[str, str]) -> bool:
        if self.auth == "oauth2":
            oauth.discard(self._client(), connection, sent["Authorization"].removeprefix("Bearer "))
        return self.auth == "oauth2"

    def _client(self) -> oauth.Client:
        return oauth.Client(self.token_url, self.client_id, self.client_secret, self.scope)

    async def test(self, connection: Opened[Self]) -> str:
        # An API's root often has no page, and that is no fault of the connection.
        async with http.request("GET", self.base_url, connection=connection, accept=_not_a_refusal) as response:
            return f"{response.status} {response.reason or ''}".strip()


def _not_a_refusal(status: int) -> bool:
    return status < 500 and status not in (401, 403, 407)
