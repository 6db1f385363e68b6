from typing import Any

from django.core.management.base import BaseCommand

from xgen_web import environment
from xgen_web.process import run_process


class Command(BaseCommand):
    help = "Start scheduled runs, send failure alerts and remove expired history."
    requires_system_checks: list[str] = []

    def handle(self, **_: Any) -> None:
        environment.require("xgen beat", "DATABASE_URL", "RABBITMQ_URL", "REDIS_URL")

        async def on_start(_: int) -> None:
            print("Beat is ready", flush=True)

        run_process({"beat"}, on_start=on_start)
