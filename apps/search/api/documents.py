from collections.abc import Iterable
from typing import Literal

from ninja import File, UploadedFile

from apps.accounts import access
from apps.accounts.authentication import Request
from apps.accounts.models import User
from apps.common.api import Page, Router
from apps.common.db import db
from apps.common.errors import NotFound
from apps.search import documents, indexes
from apps.search.api.collections import permitted_collection
from apps.search.chunking import clean
from apps.search.documents import NewDocument, Status
from apps.search.models import Document
from apps.search.retrieval import heading_path
from apps.search.schemas import ChunkOut, DocumentOut, DocumentsIn
from apps.workflows.runtime.files import StoredFiles

router = Router()

PAGE = 100
_ONE = "/collections/{collection_id}/documents/{document_id}"


@router.get("/collections/{collection_id}/documents", response=Page[DocumentOut])
def list_documents(
    request: Request,
    collection_id: str,
    q: str = "",
    status: Literal["queued", "indexing", "ready", "failed"] | None = None,
    cursor: str = "",
) -> Page[DocumentOut]:
    """Newest first. `q` is a part of the name."""
    rows = documents.visible(permitted_collection(request.auth, "use", collection_id).id)
    rows = rows.filter(name__icontains=clean(q)) if q else rows
    rows = rows.filter(status=status) if status else rows
    rows = rows.filter(id__lt=clean(cursor)) if cursor else rows
    items = _describe(collection_id, rows.select_related("blob").order_by("-id")[: PAGE + 1])
    return Page(items=items[:PAGE], next=items[PAGE - 1].id if len(items) > PAGE else None)


@router.post("/collections/{collection_id}/documents", response={202: Page[DocumentOut]})
async def add_documents(request: Request, collection_id: str, body: DocumentsIn) -> Page[DocumentOut]:
    """Queue files (from `POST /files`) or texts. Each replaces the document of its name once it is indexed."""
    await db(permitted_collection, request.auth, "edit", collection_id)
    files = StoredFiles(request.auth.id)
    given = [
        await documents.from_file(files, new.file, new.name, new.metadata)
        if new.file is not None
        else NewDocument(new.name, source={"title": new.title, "text": new.text}, metadata=new.metadata)
        for new in body.documents
    ]
    return await _queue(collection_id, given)


@router.post("/collections/{collection_id}/files", response={202: DocumentOut})
async def upload_document(request: Request, collection_id: str, file: File[UploadedFile]) -> DocumentOut:
    """Queue the multipart field `file`. It replaces the document of its name once it is indexed."""
    await db(permitted_collection, request.auth, "edit", collection_id)
    with file.open() as content:
        new = await documents.from_bytes(StoredFiles(request.auth.id), content, file.name or "", file.size or 0)
    return (await _queue(collection_id, [new])).items[0]


async def _queue(collection_id: str, given: list[NewDocument]) -> Page[DocumentOut]:
    ids = await db(documents.add, collection_id, given)
    added = Document.objects.filter(id__in=ids).defer("source").select_related("blob")
    found = {document.id: document for document in await db(_describe, collection_id, added)}
    return Page(items=[found[document_id] for document_id in ids if document_id in found])


@router.get(_ONE, response=DocumentOut)
def get_document(request: Request, collection_id: str, document_id: str) -> DocumentOut:
    return _describe(collection_id, [_document(request.auth, "use", collection_id, document_id)])[0]


@router.delete(_ONE, response={204: None})
def delete_document(request: Request, collection_id: str, document_id: str) -> None:
    documents.remove(collection_id, _document(request.auth, "edit", collection_id, document_id))


@router.post(f"{_ONE}/retry", response={204: None})
def retry_document(request: Request, collection_id: str, document_id: str) -> None:
    documents.retry(collection_id, _document(request.auth, "edit", collection_id, document_id))


@router.get(f"{_ONE}/chunks", response=Page[ChunkOut])
def list_chunks(request: Request, collection_id: str, document_id: str, cursor: int = 0) -> Page[ChunkOut]:
    """The text that was read from the document, as its passages, in order."""
    chunks = _document(request.auth, "use", collection_id, document_id).chunks.filter(id__gt=cursor).order_by("id")
    items = [
        ChunkOut(id=chunk.id, page=chunk.page, row=chunk.row, heading=heading_path(chunk.heading), text=chunk.text)
        for chunk in chunks[: PAGE + 1]
    ]
    return Page(items=items[:PAGE], next=str(items[PAGE - 1].id) if len(items) > PAGE else None)


def _document(user: User, action: access.Action, collection_id: str, document_id: str) -> Document:
    if found := documents.visible(permitted_collection(user, action, collection_id).id).filter(id=document_id).first():
        return found
    raise NotFound("The document was removed or replaced.", ko="문서가 삭제되었거나 교체되었습니다.")


def _describe(collection_id: str, rows: Iterable[Document]) -> list[DocumentOut]:
    serving = indexes.current(collection_id).get(indexes.SERVING)

    def indexed(row: Document) -> int:
        if row.status == Status.INDEXING and serving:
            return row.chunks.filter(id__lte=serving.through).count()
        return row.passages if row.status == Status.READY else 0

    return [
        DocumentOut.model_validate({**vars(row), "indexed": indexed(row), "size": row.blob.size if row.blob else None})
        for row in rows
        if row.status != Status.REMOVED
    ]
