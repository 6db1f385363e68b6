"""Looking at a table."""

from typing import Any

from pydantic import BaseModel, Field

from apps.accounts import access
from apps.accounts.authentication import Request
from apps.common.api import Router
from apps.common.db import db
from apps.tables import data, views
from apps.tables.models import StoredTable
from apps.tables.session import session
from apps.tables.writing.export import Format, export
from apps.workflows.models import Blob
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.sdk import Column, File, Table

router = Router()


class TablePageRequest(views.View):
    offset: int = Field(default=0, ge=0, le=10**15)
    limit: int = Field(default=100, ge=1, le=1000)


class TablePage(BaseModel):
    rows: list[dict[str, Any]]
    total: int = Field(description="How many rows pass the filters.")


class TableExport(views.View):
    format: Format = "xlsx"
    name: str = Field(default="table", min_length=1, max_length=200)


class ColumnProfile(Column):
    nulls: int
    min: Any
    max: Any


async def _files(request: Request, table_id: str) -> StoredFiles:
    """The caller's files. A stored table that is shared with them is read as its blob's owner."""
    shared = access.permitted(request.auth, "use", StoredTable).filter(blob_id=table_id)
    owner = await db(shared.values_list("blob__owner_id", flat=True).first)
    return StoredFiles(owner or request.auth.pk)


@router.get("/tables/{table_id}", response=Table)
async def get_table(request: Request, table_id: str) -> Table:
    return await data.describe(await _files(request, table_id), table_id)


@router.post("/tables/{table_id}/rows", response=TablePage)
async def get_table_page(request: Request, table_id: str, body: TablePageRequest) -> TablePage:
    """A page of the table, filtered and sorted. It changes nothing."""
    async with session(await _files(request, table_id), interactive=True) as work:
        rows, total = await work.run(views.page, await work.open(table_id), body, body.offset, body.limit)
    return TablePage(rows=rows, total=total)


@router.get("/tables/{table_id}/profile", response=list[ColumnProfile])
async def get_table_profile(request: Request, table_id: str) -> list[dict[str, Any]]:
    async with session(await _files(request, table_id), interactive=True) as work:
        return await work.run(views.profile, await work.open(table_id))


@router.post("/tables/{table_id}/export", response=File)
async def export_table(request: Request, table_id: str, body: TableExport) -> File:
    """The filtered and sorted table as a file, to be downloaded soon."""
    async with session(await _files(request, table_id)) as work:
        table = await work.run(views.whole, await work.open(table_id), body)
        work.files = StoredFiles(request.auth.pk)
        file = await export(work, {body.name: table}, body.name, body.format)
    await db(Blob.objects.filter(pk=file.id).update, kept=False)
    return file
