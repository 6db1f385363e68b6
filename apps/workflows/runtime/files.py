"""`sdk.Files` on Django's storage."""

import asyncio
import mimetypes
import os
import re
import shutil
import tempfile
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction

from apps.accounts.access import user_by_id
from apps.common.db import db
from apps.common.errors import NotFound
from apps.workflows.models import Blob, BlobUse
from apps.workflows.runtime.visibility import may_read_blob
from apps.workflows.sdk import File, Table

CACHE_DIR: Path = settings.XGEN_HOME / "cache" / "blobs"  # local copies, when storage is remote
STALE_SECONDS = 86_400
_ID = re.compile(r"[0-9a-f]{32}")


class StoredFiles:
    """What a user may read. Within a run, also what that run was given or has made.

    Blobs saved outside a run are kept until they are deleted; a run's go with the last run that uses them.
    """

    def __init__(self, user_id: int, run_id: str | None = None) -> None:
        self.user_id, self.run_id = user_id, run_id
        self._known: dict[str, Blob] = {}

    async def describe(self, blob_id: str) -> File:
        return handle_of(await self._blob(blob_id))

    async def path(self, handle: File | Table | str) -> Path:
        blob = await self._blob(handle if isinstance(handle, str) else handle.id)
        if isinstance(default_storage, FileSystemStorage):
            return Path(default_storage.path(blob.storage_name))
        return await asyncio.to_thread(self._download, blob)

    async def save(self, source: Path | bytes, name: str, content_type: str = "") -> File:
        name = clean_name(name)
        blob = Blob(
            owner_id=self.user_id,
            name=name,
            size=len(source) if isinstance(source, bytes) else source.stat().st_size,  # noqa: ASYNC240
            content_type=clean_name(content_type, keep="/", empty="")
            or mimetypes.guess_type(name)[0]
            or "application/octet-stream",
            kept=self.run_id is None,
        )
        # The row comes first, so that no file is ever without one. Nobody knows its id until both are there.
        await db(self._insert, blob)
        await asyncio.to_thread(self._store, source, blob)
        self._known[blob.id] = blob
        return handle_of(blob)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=settings.SCRATCH_DIR, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    async def _blob(self, blob_id: str) -> Blob:
        if blob_id not in self._known:
            self._known[blob_id] = await db(self._fetch, blob_id)
        return self._known[blob_id]

    def _fetch(self, blob_id: str) -> Blob:
        if blob := _ID.fullmatch(blob_id) and Blob.objects.filter(pk=blob_id).first():
            if self.run_id and BlobUse.objects.filter(run_id=self.run_id, blob_id=blob_id).exists():
                return blob
            if may_read_blob(user_by_id(self.user_id), blob_id):
                if self.run_id:
                    use_blobs(self.run_id, [blob_id])
                return blob
        raise NotFound(
            f"The file “{blob_id[:60]}” does not exist, or is not shared with you.",
            ko=f"“{blob_id[:60]}” 파일이 없거나 공유되지 않았습니다.",
            code="file.not_found",
        )

    @transaction.atomic
    def _insert(self, blob: Blob) -> None:
        blob.save(force_insert=True)
        if self.run_id:
            BlobUse.objects.create(run_id=self.run_id, blob=blob)

    def _store(self, source: Path | bytes, blob: Blob) -> None:
        if isinstance(source, bytes):
            with self.scratch() as folder:
                (folder / "blob").write_bytes(source)
                return self._store(folder / "blob", blob)
        local = isinstance(default_storage, FileSystemStorage)
        if not local:
            with source.open("rb") as opened:
                default_storage.save(blob.storage_name, opened)
        target = Path(default_storage.path(blob.storage_name)) if local else CACHE_DIR / blob.id
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)
        if local:  # a checkpoint is about to refer to it
            _sync(target, target.parent)

    def _download(self, blob: Blob) -> Path:
        target = CACHE_DIR / blob.id
        if not target.exists():
            CACHE_DIR.mkdir(parents=True, exist_ok=True)
            with self.scratch() as folder:
                with default_storage.open(blob.storage_name) as remote, (folder / "blob").open("wb") as copy:
                    shutil.copyfileobj(remote, copy)
                shutil.move(folder / "blob", target)
        target.touch()
        return target


def _sync(*paths: Path) -> None:
    """A file's new name is safe from a power cut only once its folder is synced too."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def handle_of(blob: Blob) -> File:
    return File(id=blob.id, name=blob.name, size=blob.size, content_type=blob.content_type)


def clean_name(name: str, *, keep: str = "", empty: str = "file") -> str:
    """Composed (macOS sends Hangul in parts), with nothing that a path or a header would read."""
    composed = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    return re.sub(r"[\x00-\x1f\x7f/\\]", lambda found: keep if found[0] == keep else "_", composed)[-255:] or empty


def use_blobs(run_id: str, blob_ids: list[str]) -> None:
    existing = Blob.objects.filter(pk__in=blob_ids).values_list("pk", flat=True)
    BlobUse.objects.bulk_create([BlobUse(run_id=run_id, blob_id=id_) for id_ in existing], ignore_conflicts=True)


def remove_stale_copies() -> None:
    """Cached copies that nobody has used for a day, and scratch files that a killed process left."""
    for path in (*CACHE_DIR.glob("*"), *settings.SCRATCH_DIR.glob("tmp*")):
        if path.exists() and path.stat().st_mtime < time.time() - STALE_SECONDS:
            shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)
