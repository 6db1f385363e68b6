"""A real S3-compatible server on loopback."""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path

import boto3
import httpx

from devtools import programs
from devtools.processes import Process, free_port, listening

BUCKET = "xgen"


def install() -> Path:
    return programs.install("minio", "minio-server")


class Minio(Process):
    def __init__(self, directory: Path) -> None:
        port, user, password = free_port(), "xgen", secrets.token_hex(16)
        url = f"http://127.0.0.1:{port}"
        self.settings = {
            "XGEN_S3_BUCKET": BUCKET,
            "XGEN_S3_ENDPOINT": url,
            "AWS_ACCESS_KEY_ID": user,
            "AWS_SECRET_ACCESS_KEY": password,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self.s3 = boto3.client(
            "s3", "us-east-1", endpoint_url=url, aws_access_key_id=user, aws_secret_access_key=password
        )
        env = {"MINIO_ROOT_USER": user, "MINIO_ROOT_PASSWORD": password, "MINIO_BROWSER": "off", "MINIO_UPDATE": "off"}
        super().__init__(
            "minio",
            [install() / "bin/minio", "server", "--quiet", "--address", f"127.0.0.1:{port}", directory / "data"],
            directory,
            env={**env, "HOME": str(directory)},
            ready=lambda: listening(port) and httpx.get(f"{url}/minio/health/cluster", trust_env=False).is_success,
        )

    def objects(self) -> list[str]:
        return [found["Key"] for found in self.s3.list_objects_v2(Bucket=BUCKET).get("Contents", [])]


@contextlib.contextmanager
def running_minio(directory: Path) -> Iterator[Minio]:
    minio = Minio(directory)
    try:
        minio.start()
        minio.s3.create_bucket(Bucket=BUCKET)
        yield minio
    finally:
        minio.kill()
