from typing import Any

from django.core.management.base import BaseCommand

from xgen_web import environment
from xgen_web.process import run_process


class Command(BaseCommand):
    help = "Run the workflows of a cluster. Start as many as you have cores."
    requires_system_checks: list[str] = []

    def handle(self, **_: Any) -> None:
        environment.require("xgen worker", "DATABASE_URL", "RABBITMQ_URL", "REDIS_URL")

        async def on_start(_: int) -> None:
            print("The worker is ready", flush=True)

        run_process({"worker"}, on_start=on_start)
