from django.conf import settings
from django.core.management.base import CommandError
from filelock import FileLock, Timeout

from apps.common.migrating import ensure_migrated
from apps.workflows.runtime import sweeper
from xgen_web.management.commands import web


class Command(web.Command):
    help = "Run everything in one process."
    roles = {"web", "worker", "beat"}

    def prepare(self) -> None:
        try:
            self._lock = FileLock(settings.XGEN_HOME / "serve.lock")
            self._lock.acquire(timeout=1)
        except Timeout:
            raise CommandError(
                f"Another xgen serve is using {settings.XGEN_HOME}. Stop it, or set XGEN_HOME to another folder."
            ) from None
        ensure_migrated()
        self._unfinished = [] if settings.RABBITMQ_URL else sweeper.recover_all()

    async def started(self) -> None:
        sweeper.send(self._unfinished)
