import asyncio
import time
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.management.base import CommandError
from django.db import transaction
from django.db.models import Q

from apps.accounts.models import User
from apps.common.errors import UserError
from apps.ops.queues import live_workers
from apps.search import indexes
from apps.search.models import Index, Job
from apps.workflows.models import Run
from apps.workflows.runtime.control import end_unheld
from xgen_web.backup import files, keys, rows
from xgen_web.backup.archive import read_manifest
from xgen_web.backup.schema import schema_of

OVERTAKEN = UserError(
    "This run was restored from a backup, and its original may have gone on after that. Check, then resume it.",
    ko="백업에서 복원된 실행입니다. 원래 실행이 백업 후에도 진행되었을 수 있으니 확인한 뒤 재개하세요.",
    code="run.restored",
)


def restore_backup(path: Path) -> tuple[int, int]:
    """All or nothing. Returns the number of rows, and of runs that were stopped for a person to look at."""
    if User.objects.filter(is_system=False).exists():
        raise CommandError("This installation has users. Restore into a new XGEN_HOME, or an empty database.")
    if live_workers():
        raise CommandError("This installation is running. Stop it, and restore before starting it again.")
    try:
        with ZipFile(path) as archive:
            return _restore(archive)
    except (BadZipFile, zlib.error, EOFError) as error:
        raise CommandError(f"{path} is damaged, or is not an XGEN backup: {error}") from error


def _restore(archive: ZipFile) -> tuple[int, int]:
    manifest = read_manifest(archive)
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} does not match its checksum")
    if any(name.startswith("checkpoints/") for name in archive.namelist()):
        from xgen_web.backup import checkpoints  # slow to import

        # Before the transaction, for which LangGraph's CREATE INDEX CONCURRENTLY would wait.
        asyncio.run(checkpoints.load(archive))
    with schema_of(manifest.migrations) as schema, transaction.atomic():
        count = rows.load(archive, schema, keys.rekeyer(manifest))
        files.load(archive)
    with transaction.atomic():
        _rebuild_indexes()
        return count, _stop_overtaken_runs() if manifest.live else 0


def _rebuild_indexes() -> None:
    """Vectors are in the rows, so a worker fills Qdrant again without asking any model."""
    Job.objects.update(holder="", held_until=0)
    for index in list(
        Index.objects.exclude(state=Index.State.RETIRED).filter(dimensions__isnull=False).order_by("-id")
    ):
        indexes.replace_lost(index)


def _stop_overtaken_runs() -> int:
    """The original installation went on with these, so going on here could send a message or a payment twice."""
    due = ~Q(status=Run.Status.WAITING) | Q(due_at__lte=time.time())
    runs = Run.objects.exclude(status__in=Run.FINAL).filter(due)
    found = list(runs.values_list("id", flat=True))
    for run_id in found:
        end_unheld(runs, run_id, status=Run.Status.FAILED, error=OVERTAKEN.as_dict(), executing=False)
    return len(found)
