import asyncio
import os
import tempfile
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings

from apps.agents.models import AgentThread
from apps.ops.queues import live_workers
from apps.workflows.models import Blob
from xgen_web.backup import files, keys, rows
from xgen_web.backup.archive import FORMAT, MANIFEST, Manifest
from xgen_web.backup.schema import applied_migrations


def save_backup(path: Path) -> tuple[int, list[Blob]]:
    """Replaces `path` only with a whole backup. Returns the number of rows, and the files that storage has lost."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as scratch:
        draft = Path(scratch) / path.name
        draft.touch(mode=0o600)
        with draft.open("wb") as stream:
            with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                count, missing = _write(archive)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    # The rest were removed by retention while we read.
    return count, list(Blob.objects.in_bulk(missing).values())


def _write(archive: ZipFile) -> tuple[int, list[str]]:
    with rows.snapshot():
        manifest = Manifest(
            format=FORMAT,
            created_at=time.time(),
            migrations=applied_migrations(),
            live=bool(live_workers()),
            key_fingerprint=keys.fingerprint(settings.SECRET_KEY),
            key=keys.generated_key(),
        )
        archive.writestr(MANIFEST, msgspec.json.encode(manifest))
        count = rows.save(archive)
        if threads := list(AgentThread.objects.values_list("id", flat=True)):
            from xgen_web.backup import checkpoints  # slow to import

            asyncio.run(checkpoints.save(archive, threads))
        return count, files.save(archive)
