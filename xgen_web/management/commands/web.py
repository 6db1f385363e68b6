from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import DatabaseError

from apps.accounts.first_admin import setup_path
from apps.common.db import db
from apps.common.errors import TransientError
from apps.common.hooks import Role
from xgen_web import environment
from xgen_web.process import run_process


class Command(BaseCommand):
    help = "Serve the pages and the API of a cluster."
    requires_system_checks: list[str] = []
    roles: set[Role] = {"web"}

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        self.prepare()
        everywhere = host in ("0.0.0.0", "::")
        name = "localhost" if everywhere else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)

        async def on_start(port: int) -> None:
            await self.started()
            address = settings.PUBLIC_URL or f"http://{name}:{port}"
            settings.ADDRESS_FILE.write_text(address)
            print(f"XGEN is running at {address}", flush=True)
            with suppress(TransientError, DatabaseError):  # /readyz tells of these
                if path := await db(setup_path):
                    print(f"Create the first admin at {address}{path}", flush=True)

        run_process(self.roles, host=host, port=port, on_start=on_start)

    def prepare(self) -> None:
        environment.require("xgen web", "DATABASE_URL", "RABBITMQ_URL", "REDIS_URL")

    async def started(self) -> None:
        pass
