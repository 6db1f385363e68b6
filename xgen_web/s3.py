"""Files and tables in an S3 bucket, for clusters whose processes share no disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from apps.common.errors import TransientError


@contextmanager
def _typed_failures() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise TransientError(
            f"File storage (S3) failed: {error}", ko=f"파일 저장소(S3) 오류: {error}", code="storage.unavailable"
        ) from error


class Storage(S3Storage):
    def get_default_settings(self) -> dict[str, Any]:
        return {
            **super().get_default_settings(),
            "max_memory_size": 8 * 2**20,  # the default reads a whole object into memory
            "client_config": Config(connect_timeout=5, read_timeout=60, retries={"mode": "standard"}),
        }

    @_typed_failures()
    def _open(self, name: str, mode: str = "rb") -> Any:
        opened = super()._open(name, mode)
        opened.seek(0)  # downloads it, so that a failure comes here and not at the first read
        return opened

    _save = _typed_failures()(S3Storage._save)
    exists = _typed_failures()(S3Storage.exists)
    delete = _typed_failures()(S3Storage.delete)
