"""Tables as a stored file."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from apps.tables.relation import Relation
from apps.tables.session import PARQUET, Session
from apps.tables.writing import delimited, workbook
from apps.workflows.sdk import File

Format = Literal["xlsx", "csv", "parquet"]
_CONTENT_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": PARQUET,
}


async def export(
    work: Session,
    sheets: Mapping[str, Relation],
    stem: str,
    chosen: str,
    encoding: str = "utf-8-sig",
    charts: Sequence[Mapping[str, Any]] = (),
) -> File:
    """Only a workbook holds more than one table, and charts."""
    first = next(iter(sheets.values()))
    if chosen == "xlsx":
        path = await work.run(workbook.write, sheets, charts)
    else:
        path = await work.run(delimited.write, first, encoding) if chosen == "csv" else first.path
    return await work.keep(path, re.sub(r'[:*?"<>|]', "_", f"{stem}.{chosen}"), _CONTENT_TYPES[chosen])
