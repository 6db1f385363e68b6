"""Importing this is slow, so use `lazy.load`."""

import asyncio
from pathlib import Path

from aiohttp import Payload
from aiohttp.abc import AbstractStreamWriter

from apps.workflows.sdk import File


class FilePayload(Payload):
    """A streamed file. aiohttp's own closes after one request, so it cannot follow a redirect."""

    _autoclose = True

    def __init__(self, path: Path, file: File) -> None:
        super().__init__(path, filename=file.name, content_type=file.content_type or "application/octet-stream")
        self._size = file.size

    async def write(self, writer: AbstractStreamWriter) -> None:
        with self._value.open("rb") as content:
            while chunk := await asyncio.to_thread(content.read, 2**18):
                await writer.write(chunk)

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        return self._value.read_text(encoding, errors)
