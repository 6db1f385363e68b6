from collections.abc import Iterable
from typing import Literal, Self

from pydantic import model_validator

from apps.common.forms import param
from apps.connections import mail
from apps.connections.checking import knock
from apps.connections.egress import Endpoint
from apps.connections.kinds import Host, Port, Settings, kind, secret
from apps.connections.opening import Opened


@kind("smtp", title=("Mail server", "메일 서버"), icon="mail", category="mail", ko="메일을 보낼 SMTP 서버입니다.")
class Smtp(Settings):
    """An SMTP server to send mail through."""

    host: Host = param(("Server", "서버"), options={"placeholder": "smtp.example.com"})
    port: Port = param(("Port", "포트"), 587)
    security: Literal["starttls", "tls", "none"] = param(
        ("Security", "보안"),
        "starttls",
        choices={
            "starttls": ("STARTTLS (usually port 587)", "STARTTLS(보통 587 포트)"),
            "tls": ("SSL/TLS (usually port 465)", "SSL/TLS(보통 465 포트)"),
            "none": ("Not encrypted", "암호화 안 함"),
        },
    )
    sender: str = param(("From", "보내는 사람"), options={"placeholder": "Reports <reports@example.com>"})
    username: str = param(("User name", "사용자 이름"), "")
    password: str = secret(("Password", "비밀번호"), "")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.require("sender", *(["username"] if self.password else []))
        mail.addresses([self.sender], "sender")
        return self

    def endpoint(self) -> Endpoint:
        return Endpoint(
            {"starttls": "smtp+starttls", "tls": "smtps", "none": "smtp"}[self.security], self.host, self.port
        )

    def derived_secrets(self) -> Iterable[str]:
        return [f"\0{self.username}\0{self.password}"] if self.password else []

    async def test(self, connection: Opened[Self]) -> None:
        async with mail.signed_in(connection) as client:
            await client.noop()

    async def probe(self, connection: Opened[Self]) -> None:
        """Signing in again and again with an old password could lock the account."""
        await knock(connection)
