import socket
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from apps.ops.queues import live_workers
from apps.schedules.status import live_beats
from xgen_web.doctor import configuration, dependencies


class Command(BaseCommand):
    help = "Name what is misconfigured. Exits with 1 if anything is."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--alive", choices=["worker", "beat"], help="only ask whether this host runs one")

    def handle(self, *_: Any, alive: str | None, **__: Any) -> None:
        if alive:
            names = live_beats() if alive == "beat" else [worker.id for worker in live_workers()]
            if not any(name.startswith(f"{socket.gethostname()}:") for name in names):
                raise CommandError(f"No {alive} on this host has reported lately.")
            return
        self.problems = 0
        self.examine("Settings", configuration.variables)
        self.examine("Home folder", configuration.home, "XGEN_HOME")
        self.examine("Editor", configuration.front_end)
        has_database = self.examine("Database", dependencies.database, "DATABASE_URL")
        if settings.REDIS_URL:
            self.examine("Redis", dependencies.redis, "REDIS_URL")
        if settings.RABBITMQ_URL:
            self.examine("RabbitMQ", dependencies.rabbitmq, "RABBITMQ_URL")
        if settings.QDRANT_URL or settings.RABBITMQ_URL:
            self.examine("Qdrant", dependencies.qdrant, "QDRANT_URL and QDRANT_API_KEY")
        has_storage = self.examine("Storage", dependencies.storage, "XGEN_HOME, or XGEN_S3_BUCKET and its credentials")
        if has_database:
            self.examine("Credentials", dependencies.credentials)
            if has_storage:
                self.examine("Files", dependencies.files)
            if settings.RABBITMQ_URL:
                self.examine("Processes", dependencies.processes)
        if self.problems:
            raise CommandError(f"Problems found: {self.problems}")

    def examine(self, title: str, check: Callable[[], Iterator[str]], setting: str = "") -> bool:
        try:
            problems = list(check())
        except Exception as error:
            reason = " ".join((str(error) or repr(error)).split())[:300]
            problems = [f"{reason}. Check {setting}." if setting else reason]
        for problem in problems:
            self.stdout.write(f"PROBLEM  {title}: {problem}")
        if not problems:
            self.stdout.write(f"ok       {title}")
        self.problems += len(problems)
        return not problems
