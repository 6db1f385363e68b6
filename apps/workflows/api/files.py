import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from django.core.files.move import file_move_safe
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Exists, ManyToOneRel, OuterRef
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from ninja import Status

from apps.accounts.access import fetch, permitted
from apps.accounts.authentication import Request
from apps.common.api import Page, Router
from apps.common.errors import UserError
from apps.workflows.api.paging import Limit, page
from apps.workflows.models import Blob, BlobUse
from apps.workflows.runtime.files import StoredFiles, handle_of
from apps.workflows.runtime.removal import delete_blobs, unused
from apps.workflows.sdk import File

router = Router(tags=["files"])

CHUNK = 2**20
_UPLOAD = {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}, "required": ["file"]}


def _receive(request: Request, target: Path) -> UploadedFile:
    upload = request.FILES.get("file")
    if not isinstance(upload, UploadedFile):
        message = "Send the file as the multipart field “file”."
        raise UserError(message, ko="파일을 multipart 필드 “file”로 보내세요.", field="file")
    if hasattr(upload, "temporary_file_path"):
        file_move_safe(upload.temporary_file_path(), str(target))
    else:
        target.write_bytes(upload.read())
    return upload


@router.post(
    "/files",
    response={201: File},
    openapi_extra={"requestBody": {"content": {"multipart/form-data": {"schema": _UPLOAD}}}},
)
async def upload_file(request: Request) -> Status[File]:
    """Its id is what a file input takes. It is kept until it is deleted."""
    files = StoredFiles(request.auth.pk)
    with files.scratch() as folder:
        # Not ninja's File parameter, which would parse gigabytes on the event loop.
        upload = await asyncio.to_thread(_receive, request, folder / "upload")
        return Status(201, await files.save(folder / "upload", upload.name or ""))


@router.get("/files", response=Page[File])
def list_files(request: Request, cursor: str | None = None, limit: Limit = 100) -> dict[str, Any]:
    """The kept files that you may use, newest first. Those behind a document or a table are listed with it instead."""
    blobs = permitted(request.auth, "use", Blob).filter(kept=True, id__lt=cursor or "g").order_by("-id")
    for link in Blob._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel) and link.related_model is not BlobUse:
            blobs = blobs.exclude(Exists(link.field.model._default_manager.filter(**{link.field.name: OuterRef("pk")})))
    return page(list(blobs[: limit + 1]), limit, handle_of, lambda blob: blob.pk)


@router.get("/files/{file_id}", response=File)
async def get_file(request: Request, file_id: str) -> File:
    return await StoredFiles(request.auth.pk).describe(file_id)


@router.delete("/files/{file_id}", response={204: None})
def delete_file(request: Request, file_id: str) -> Status[None]:
    """Stop keeping it. It goes as soon as no stored run uses it."""
    blob = Blob.objects.filter(pk=fetch(request.auth, "manage", Blob, pk=file_id).pk)
    blob.update(kept=False)
    delete_blobs(unused(blob))
    return Status(204, None)


@router.get("/files/{file_id}/content")
async def download_file(request: Request, file_id: str) -> StreamingHttpResponse:
    """Always an attachment, so that a browser never runs what a user uploaded."""
    files = StoredFiles(request.auth.pk)
    file, path = await files.describe(file_id), await files.path(file_id)

    async def chunks() -> AsyncIterator[bytes]:
        with await asyncio.to_thread(path.open, "rb") as opened:
            while chunk := await asyncio.to_thread(opened.read, CHUNK):
                yield chunk

    headers = {
        "Content-Disposition": content_disposition_header(True, file.name),
        "Content-Length": str(file.size),
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    is_code = any(word in file.content_type for word in ("script", "css", "html"))
    content_type = "application/octet-stream" if is_code or not file.content_type.isascii() else file.content_type
    return StreamingHttpResponse(chunks(), content_type=content_type, headers=headers)
