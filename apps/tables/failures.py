"""DuckDB's errors, as errors for people."""

import re
from pathlib import Path

from apps.common.errors import TransientError, UserError, XgenError
from apps.workflows.sdk import Text

_RAISED = re.compile("\x02(.*?)\x1f(.*?)\x03", re.DOTALL)


def fail_sql(text: Text, value_sql: str = "''") -> str:
    """SQL that fails with this message, in which `{}` stands for the value."""
    message = f"\x02{text[0]}\x1f{text[1]}\x03".replace("'", "''")
    return f"error(replace('{message}', '{{}}', left(coalesce(CAST({value_sql} AS VARCHAR), ''), 80)))"


def explain(error: Exception, folder: Path) -> XgenError | None:
    """None if it is not DuckDB's error, or is not one that a user's data or query can cause."""
    import duckdb

    if not isinstance(error, duckdb.Error) or isinstance(error, duckdb.InternalException | duckdb.FatalException):
        return None
    if raised := _RAISED.search(str(error)):
        return UserError(raised[1], ko=raised[2], code="table.bad_value")
    if isinstance(error, duckdb.OutOfMemoryException):
        return UserError(
            "This step needs more memory than one table step may use. Filter or select columns first, "
            "or ask an admin to raise XGEN_TABLE_MEMORY_MB.",
            ko="이 단계는 허용된 것보다 많은 메모리가 필요합니다. 먼저 행이나 열을 줄이거나, "
            "관리자에게 XGEN_TABLE_MEMORY_MB를 높여 달라고 요청하세요.",
            code="table.out_of_memory",
        )
    if isinstance(error, duckdb.PermissionException):
        return UserError(
            "A query can read only the tables of earlier nodes: no files, network or extensions.",
            ko="쿼리는 앞 노드의 표만 읽을 수 있습니다. 파일, 네트워크, 확장 기능은 쓸 수 없습니다.",
            code="table.not_allowed",
        )
    if "No space left" in str(error):
        return TransientError("The server's disk is full.", ko="서버의 디스크가 가득 찼습니다.", code="table.disk_full")
    # The quoted line and the list of overloads are of our wrapping, not of what the user wrote.
    detail = re.split(r"\n+LINE \d+:|\n\s*Candidate functions", str(error))[0]
    detail = " ".join(re.sub(re.escape(str(folder)) + r"[\w/.]*", "file", detail).split())[:600]
    return UserError(detail, ko=f"표를 계산할 수 없습니다: {detail}", code="table.query_failed")
