import asyncio
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from filelock import Timeout

from apps.search.store import location


class Command(BaseCommand):
    help = "Run the embedded vector store alone, on loopback, for a cluster on one machine."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=6333)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        from apps.search.edge.server import serve

        def announce(url: str) -> None:
            self.stdout.write(f"Vectors are served. Set QDRANT_URL={url}")

        try:
            asyncio.run(serve(location.folder(), location.api_key(), port, announce, asyncio.Event()))
        except Timeout:
            raise CommandError(f"Another process holds {location.folder()}.") from None
        except OSError as error:
            raise CommandError(str(error)) from None
