"""Uploaded files and tables, wherever storage keeps them."""

import shutil
from zipfile import ZipFile, ZipInfo

from django.core.files import File
from django.core.files.storage import default_storage

from apps.workflows.models import Blob


def save(archive: ZipFile) -> list[str]:
    """Returns the ids of those that storage does not have."""
    missing = []
    for blob in Blob.objects.only("id").iterator():
        try:
            stored = default_storage.open(blob.storage_name)
        except FileNotFoundError:
            missing.append(blob.id)
            continue
        # Not compressed: Parquet, spreadsheets and PDFs already are, and trying takes longer than all the rest.
        with stored, archive.open(ZipInfo(f"files/{blob.id}"), "w", force_zip64=True) as member:
            shutil.copyfileobj(stored, member, 2**20)
    return missing


def load(archive: ZipFile) -> None:
    names = set(archive.namelist())
    for blob in Blob.objects.only("id").iterator():
        if (name := f"files/{blob.id}") in names:
            # A blob never changes, so a whole one is right: the bucket may be the one that was backed up.
            if default_storage.exists(blob.storage_name):
                if default_storage.size(blob.storage_name) == archive.getinfo(name).file_size:
                    continue
                default_storage.delete(blob.storage_name)
            with archive.open(name) as member:
                default_storage.save(blob.storage_name, File(member))
