"""What TableData does. Rows come a page at a time, with a total and a cursor; no table is ever cut."""

import asyncio
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from apps.common.db import db
from apps.mcp_nodes.models import TempTable
from apps.mcp_nodes.table_data.params import MAX_ROWS, Params
from apps.mcp_nodes.table_data.storage import RESULT_PREFIX, Storage
from apps.tables import data
from apps.tables.session import PARQUET
from apps.workflows.sdk import Files, Table, UserError

Answer = dict[str, Any]

NEEDS = {
    "load": ("source", "name"),
    "save": ("rows", "name"),
    "list": (),
    "describe": ("name",),
    "query": ("query",),
    "page": ("name",),
}
ANSWERS = {
    **dict.fromkeys(NEEDS, ("name", "columns", "total", "table")),
    **dict.fromkeys(("query", "page"), ("name", "columns", "total", "table", "rows", "next")),
    "load": ("name", "columns", "total", "table", "notes"),
    "list": ("tables",),
}


def missing_params(action: str, given: Mapping[str, Any]) -> Iterator[UserError]:
    for name in NEEDS.get(action, ()):
        if given.get(name) in (None, ""):
            yield UserError(f"To {action}, give “{name}”.", ko=f"{action}에는 “{name}” 값이 필요합니다.", field=name)


@dataclass
class TableData:
    files: Files
    storage: Storage
    params: Params
    sources: Files | None = None  # where `load` finds its source, if not in `files`

    async def perform(self) -> Answer:
        """The fields of `ANSWERS`."""
        action, name = self.params.action, self.params.name
        for problem in missing_params(action, vars(self.params)):
            raise problem
        if name and action != "list" and not name.isidentifier():
            raise UserError(
                "A table's name is letters, digits and _, and does not start with a digit.",
                ko="표 이름에는 문자, 숫자, _만 쓸 수 있고 숫자로 시작할 수 없습니다.",
                field="name",
            )
        return await getattr(self, f"_{action}")()

    async def _load(self) -> Answer:
        source, sources = self.params.source, self.sources or self.files
        file = await sources.describe(str(source.get("id") if isinstance(source, dict) else source))
        if file.content_type != PARQUET:
            read = await data.read_file(self.files, file, self.params.reading)
            return {**await self._keep(read.table), "notes": [note.message for note in read.reading.notes]}
        # A copy, so that its expiry takes nothing from whoever keeps the original.
        table = await data.describe(sources, file.id)
        with self.files.scratch() as folder:
            await asyncio.to_thread(shutil.copyfile, await sources.path(file), folder / "copy")
            copy = await self.files.save(folder / "copy", file.name, PARQUET)
        return {**await self._keep(table.model_copy(update={"id": copy.id})), "notes": []}

    async def _save(self) -> Answer:
        return await self._keep(await data.from_rows(self.files, self.params.rows or ()))

    async def _list(self) -> Answer:
        return {"tables": [_facts(stored) for stored in await db(self.storage.tables)]}

    async def _describe(self) -> Answer:
        stored, table = await db(self.storage.find, self.params.name)
        await self.files.describe(table.id)  # so that this run, and whoever sees it, may open the handle
        return {**_facts(stored), "table": table}

    async def _query(self) -> Answer:
        assert self.params.query
        words = "".join(self.params.query.pieces).lower()
        stored = await db(self.storage.tables)
        named = {table.name: table.blob_id for table in stored if table.name.lower() in words}
        try:
            result = await data.query(self.files, self.params.query, named)
        except UserError as error:
            if missing := re.match(r"There is no table “(.+?)”", error.message):
                await db(self.storage.find, missing[1])  # its error lists this storage's tables
            raise
        return await self._with_page(await self._keep(result), 0)

    async def _page(self) -> Answer:
        answer = await self._describe()
        table_id, _, offset = (self.params.cursor or f"{answer['table'].id}-0").partition("-")
        if table_id != answer["table"].id or not re.fullmatch(r"[0-9]{1,15}", offset):
            raise UserError(
                "This cursor is not for this table, or the table has been replaced. Start again with no cursor.",
                ko="이 표의 커서가 아니거나 표가 바뀌었습니다. 커서 없이 다시 시작하세요.",
                code="table_data.stale_cursor",
                field="cursor",
            )
        return await self._with_page(answer, int(offset))

    async def _with_page(self, answer: Answer, start: int) -> Answer:
        table: Table = answer["table"]
        end = min(start + min(self.params.max_rows, MAX_ROWS), table.row_count)
        in_preview = end <= len(table.rows) or end <= start
        rows = table.rows[start:end] if in_preview else await data.page(self.files, table, start, end - start)
        return {**answer, "rows": rows, "next": f"{table.id}-{end}" if end < table.row_count else None}

    async def _keep(self, table: Table) -> Answer:
        name = self.params.name or f"{RESULT_PREFIX}{secrets.token_hex(4)}"
        return {**_facts(await db(self.storage.put, name, table)), "table": table}


def _facts(stored: TempTable) -> Answer:
    return {"name": stored.name, "columns": stored.columns, "total": stored.row_count}
