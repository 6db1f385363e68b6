"""Streams of records inside the zip file, in batches so that neither side holds a whole table."""

from collections.abc import Iterable, Iterator
from typing import Any
from zipfile import ZipFile

import msgspec
from django.core.management.base import CommandError

FORMAT = 1
MANIFEST = "manifest.json"
BATCH_BYTES = 2**20


class Manifest(msgspec.Struct):
    format: int
    created_at: float
    migrations: list[str]
    live: bool  # a worker was running, so unfinished runs went on after the backup
    key_fingerprint: str
    key: str | None  # only a key that XGEN generated; one that an operator set stays with the operator


def read_manifest(archive: ZipFile) -> Manifest:
    try:
        manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
    except (KeyError, msgspec.DecodeError):
        raise CommandError(f"{archive.filename} is not a backup that this version of XGEN can read.") from None
    if manifest.format != FORMAT:
        raise CommandError(f"{archive.filename} has format {manifest.format}. Restore it with a newer XGEN.")
    return manifest


def write_records(archive: ZipFile, folder: str, records: Iterable[object]) -> int:
    encoder = msgspec.msgpack.Encoder(enc_hook=str)
    batch: list[msgspec.Raw] = []
    size = count = 0
    for count, record in enumerate(records, 1):
        batch.append(msgspec.Raw(encoder.encode(record)))
        size += len(batch[-1])
        if size >= BATCH_BYTES:
            archive.writestr(f"{folder}/{count:012}", encoder.encode(batch))
            batch, size = [], 0
    if batch:
        archive.writestr(f"{folder}/{count:012}", encoder.encode(batch))
    return count


def read_batches(archive: ZipFile, folder: str) -> Iterator[list[Any]]:
    for name in archive.namelist():
        if name.startswith(f"{folder}/"):
            yield msgspec.msgpack.decode(archive.read(name))
