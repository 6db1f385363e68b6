import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, Literal, Self

from apps.common.errors import TransientError, UserError
from apps.common.forms import param
from apps.connections import egress
from apps.connections.kinds import Host, Port, Settings, kind, secret
from apps.connections.opening import Opened

if TYPE_CHECKING:
    import psycopg

_REFUSALS = ("authentication failed", "does not exist", "no password supplied", "pg_hba.conf", "certificate")


@kind(
    "postgres",
    title=("PostgreSQL", "PostgreSQL"),
    icon="database",
    category="database",
    ko="조회할 데이터베이스입니다.",
)
class Postgres(Settings):
    """A database to query."""

    host: Host = param(("Host", "호스트"))
    port: Port = param(("Port", "포트"), 5432)
    database: str = param(("Database", "데이터베이스"), min_length=1)
    username: str = param(
        ("User name", "사용자 이름"),
        min_length=1,
        help=("Use an account that can only read.", "읽기 권한만 있는 계정을 쓰세요."),
    )
    password: str = secret(("Password", "비밀번호"), "")
    tls: Literal["prefer", "require", "verify-full"] = param(
        ("Encryption", "암호화"),
        "prefer",
        choices={
            "prefer": ("If the server offers it", "서버가 지원하면 사용"),
            "require": ("Always", "항상 사용"),
            "verify-full": ("Always, and check the certificate", "항상 사용하고 인증서 확인"),
        },
    )

    def endpoint(self) -> egress.Endpoint:
        return egress.Endpoint("postgres" if self.tls == "prefer" else f"postgres+{self.tls}", self.host, self.port)

    async def test(self, connection: Opened[Self]) -> str:
        async with self.connect(connection.trusted) as database:
            return f"PostgreSQL {database.info.parameter_status('server_version')}"

    @asynccontextmanager
    async def connect(self, trusted: bool) -> AsyncIterator["psycopg.AsyncConnection[Any]"]:
        """Connects to the addresses that the egress guard has checked, and to no other."""
        import psycopg

        addresses = await egress.resolve(self.host, self.port, trusted=trusted)
        try:
            database = await psycopg.AsyncConnection.connect(
                host=",".join([self.host] * len(addresses)),
                hostaddr=",".join(addresses),
                port=self.port,
                dbname=self.database,
                user=self.username,
                password=self.password,
                sslmode=self.tls,
                sslrootcert="system" if self.tls == "verify-full" else None,
                connect_timeout=10,
                application_name="xgen",
                client_encoding="utf8",
                # libpq would otherwise lend this server's own credentials to whoever makes a connection.
                passfile=str(os.devnull) + "/none",
                sslcertmode="disable",
                gssencmode="disable",
            )
        except psycopg.Error as error:
            reason = str(error).splitlines()[0].rpartition("failed: ")[2]
            if any(words in str(error) for words in _REFUSALS):
                raise UserError(
                    f"The database refused the connection: {reason}",
                    ko=f"데이터베이스가 연결을 거부했습니다: {reason}",
                    code="database.refused",
                    field="connection",
                ) from error
            raise egress.unreachable(self.endpoint().authority, reason) from error
        try:
            await database.set_read_only(True)
            yield database
        except psycopg.Error as error:
            detail = error.diag.message_primary or str(error)
            # Lost connections, deadlocks, a lack of resources and shutdowns may pass.
            if database.broken or (error.sqlstate or "").startswith(("08", "40", "53", "57P")):
                raise TransientError(
                    f"The database failed: {detail}", ko=f"데이터베이스 오류: {detail}", code="database.failed"
                ) from error
            raise UserError(
                f"The database refused the query: {detail}",
                ko=f"데이터베이스가 쿼리를 거부했습니다: {detail}",
                code="database.query_failed",
                field="query",
            ) from error
        finally:
            await database.close()
