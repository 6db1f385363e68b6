"""A table as CSV."""

import codecs
from pathlib import Path

from apps.common.errors import UserError
from apps.tables.relation import Relation, as_text_sql, literal, quote
from apps.tables.sandbox import Sandbox

_CHUNK = 2**20


def _as_inert_text(sql: str) -> str:
    """A spreadsheet would run text that begins like a formula. The reader takes this apostrophe off again."""
    return rf"regexp_replace({sql}, '^(''*[-=+@\t\r])', '''\1')"


def write(box: Sandbox, table: Relation, encoding: str) -> Path:
    header = ", ".join(_as_inert_text(literal(name)) for name in table.types)
    cells = ", ".join(
        _as_inert_text(text) if table.kind(name) in ("text", "json") else text
        for name, sql_type in table.types.items()
        for text in [as_text_sql(quote(name), sql_type)]
    )
    plain, target = box.new_path(".csv"), box.new_path(".csv")
    box.execute(
        f"COPY (SELECT {header} UNION ALL SELECT {cells} FROM {table.sql}) TO {literal(plain)} "
        r"(FORMAT csv, HEADER false, NEW_LINE '\r\n')"
    )
    encoder, line = codecs.getincrementalencoder(encoding)(), 1
    with plain.open(encoding="utf-8", newline="") as source, target.open("wb") as out:
        while chunk := source.read(_CHUNK):
            box.check()
            try:
                out.write(encoder.encode(chunk))
            except UnicodeEncodeError as error:
                line, character = line + chunk.count("\n", 0, error.start), chunk[error.start]
                raise UserError(
                    f"Line {line:,} holds “{character}”, which {encoding} cannot store. Choose UTF-8.",
                    ko=f"{line:,}번째 줄의 “{character}”은(는) {encoding}로 저장할 수 없습니다. UTF-8을 고르세요.",
                    code="table.cannot_encode",
                    field="encoding",
                ) from error
            line += chunk.count("\n")
    return target
