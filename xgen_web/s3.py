"""Files and tables in an S3 bucket, for clusters whose processes share no disk."""

from typing import Any

from botocore.config import Config
from storages.backends.s3 import S3Storage


class Storage(S3Storage):
    def get_default_settings(self) -> dict[str, Any]:
        return {
            **super().get_default_settings(),
            "max_memory_size": 8 * 2**20,  # the default reads a whole object into memory
            "client_config": Config(connect_timeout=5, read_timeout=60, retries={"mode": "standard"}),
        }
