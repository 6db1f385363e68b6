"""Opening the files and tables that a node is given."""

from typing import Any

from apps.workflows.sdk import File, Files, Table, TableAccess, UserError, provided
from apps.workflows.sdk.handles import is_file, is_table

MAX_ROWS = 100_000


async def stored_file(source: Any, files: Files, field: str) -> File:
    """The stored facts of a file, given its handle or its id."""
    if isinstance(source, str):
        return await files.describe(source)
    if isinstance(source, File) or is_file(source):
        return await files.describe(dict(source)["id"])
    if is_table(source):
        raise UserError(
            "This is a table, not a file. Write it to a file first, and use that step's file.",
            ko="파일이 아니라 표입니다. 먼저 표를 파일로 쓴 뒤 그 파일을 사용하세요.",
            field=field,
        )
    raise UserError("Choose a file.", ko="파일을 고르세요.", field=field)


async def with_all_rows(value: Any, files: Files, field: str) -> Any:
    """The value with each table in it replaced by all its rows, since a table's handle holds only the first few."""
    if is_table(value):
        try:
            return await provided(TableAccess).rows(files, Table.model_validate(value), MAX_ROWS)
        except UserError as error:
            error.field = field
            raise
    if not _holds_table(value):
        return value
    if isinstance(value, dict):
        return {name: await with_all_rows(item, files, field) for name, item in value.items()}
    return [await with_all_rows(item, files, field) for item in value]


def _holds_table(value: Any) -> bool:
    waiting = [value] if type(value) in (dict, list) else []
    while waiting:
        if is_table(held := waiting.pop()):
            return True
        waiting += [item for item in (held.values() if type(held) is dict else held) if type(item) in (dict, list)]
    return False
