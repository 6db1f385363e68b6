"""Stored tables and named files."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field, StringConstraints

from apps.accounts import access
from apps.accounts.audit import audit
from apps.accounts.authentication import Request
from apps.accounts.models import User
from apps.common.api import Body, Page, Router
from apps.common.db import db
from apps.common.errors import Conflict, UserError
from apps.tables import data, naming
from apps.tables.models import Named, NamedFile, StoredTable
from apps.tables.reading.options import Read, ReadingNote
from apps.tables.sandbox import link
from apps.workflows.models import Blob
from apps.workflows.runtime.files import StoredFiles, handle_of
from apps.workflows.sdk import Column, File

router = Router()


class NamedOut(BaseModel):
    id: str
    name: str
    owner: str
    updated_at: datetime
    may_edit: bool
    may_manage: bool


class StoredTableOut(NamedOut):
    table_id: str
    columns: list[Column]
    row_count: int
    notes: list[ReadingNote] = Field(
        default=[], description="After an import: what was left out of the file, or assumed."
    )


class NamedFileOut(NamedOut):
    file: File


class NamedContent(Body):
    file: str = Field(description="The id of an uploaded file.")


class NewNamed(NamedContent):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


def _listed(user: User, model: type[Named], **lookup: str) -> list[dict[str, Any]]:
    editable, manageable = (
        set(access.permitted(user, action, model).values_list("pk", flat=True)) for action in ("edit", "manage")
    )
    items = []
    for row in access.permitted(user, "use", model).filter(**lookup).select_related("owner", "blob").order_by("name"):
        item = {"id": row.id, "name": row.name, "owner": row.owner.username, "updated_at": row.updated_at}
        item |= {"may_edit": row.id in editable, "may_manage": row.id in manageable, "file": handle_of(row.blob)}
        if isinstance(row, StoredTable):
            item |= {"table_id": row.blob_id, "columns": row.columns, "row_count": row.row_count}
        items.append(item)
    return items


async def _import(files: StoredFiles, file_id: str) -> Read:
    try:
        return await data.read_file(files, file_id)
    except UserError as error:
        if error.field not in data.ReadOptions.model_fields:
            raise
        raise UserError(
            f"{error.message} That is a setting of the Read table node: wire one into Save to stored table.",
            ko=f"{error.ko} 이 설정은 ‘표 읽기’ 노드에 있습니다. 그 노드를 ‘저장된 표에 쓰기’에 연결해 가져오세요.",
            code=error.code,
            field="file",
        ) from error


async def _fill(user: User, model: type[Named], name: str, old: Named | None, file_id: str) -> dict[str, Any]:
    access.require_editor(user)
    files, facts, notes = StoredFiles(user.pk), {}, []
    if model is StoredTable:
        read = await _import(files, file_id)
        blob_id, facts = read.table.id, read.table.model_dump(include={"columns", "row_count"})
        notes = read.reading.notes
    else:  # a blob of its own, which can go when it is replaced, whoever else uses the upload
        upload = await files.describe(file_id)
        with files.scratch() as folder:
            await db(link, await files.path(upload), folder / "copy")
            blob_id = (await files.save(folder / "copy", upload.name, upload.content_type)).id
    if not await db(naming.replace, model, user.pk, name, old, blob_id, **facts):
        await db(Blob.objects.filter(pk=blob_id).update, kept=False)
        if old:
            raise Conflict("It was changed meanwhile. Try again.", ko="그 사이에 바뀌었습니다. 다시 시도하세요.")
        raise Conflict(f"You already have one named “{name}”.", ko=f"“{name}” 이름이 이미 있습니다.", field="name")
    owner = old.owner_id if old else user.pk
    item = (await db(_listed, user, model, name=name, owner_id=str(owner)))[0]
    await db(audit, user, f"{model.share_kind}.{'replace' if old else 'create'}", item["id"], name=name)
    return item | {"notes": notes}


def _add_routes(path: str, model: type[Named], schema: Any) -> None:
    kind = model.share_kind if model is NamedFile else "stored_table"

    @router.get(path, response=Page[schema], operation_id=f"list_{kind}s", summary=f"List {path[1:]}")
    def list_all(request: Request) -> dict[str, Any]:
        return {"items": _listed(request.auth, model)}

    @router.post(path, response=schema, operation_id=f"create_{kind}", summary="Add one from an uploaded file")
    async def create(request: Request, body: NewNamed) -> dict[str, Any]:
        return await _fill(request.auth, model, body.name, None, body.file)

    @router.put(path + "/{id}", response=schema, operation_id=f"replace_{kind}", summary="Replace its content")
    async def replace(request: Request, id: str, body: NamedContent) -> dict[str, Any]:
        old = await db(access.fetch, request.auth, "edit", model, pk=id)
        return await _fill(request.auth, model, old.name, old, body.file)

    @router.delete(path + "/{id}", response={204: None}, operation_id=f"delete_{kind}", summary="Delete it")
    def delete(request: Request, id: str) -> None:
        named = access.fetch(request.auth, "manage", model, pk=id)
        audit(request.auth, f"{model.share_kind}.delete", named.pk, name=named.name)
        naming.remove(named)


_add_routes("/stored-tables", StoredTable, StoredTableOut)
_add_routes("/named-files", NamedFile, NamedFileOut)
