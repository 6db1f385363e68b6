"""The SQL of the group commit. Each statement serves all the runs in a batch, on SQLite and Postgres alike."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from django.db import connection

Row = Sequence[Any]

ROWS_PER_STATEMENT = 500
TAKEOVER_GAP = 10**9  # skipped event numbers, which tell clients to start from a snapshot

INSERT_RUNS = """
INSERT INTO workflows_run (id, workflow_id, version_id, caller_id, "trigger", lane, idempotency_key, inputs, options,
                           status, created_at, queued_at, due_at)
VALUES {rows} ON CONFLICT DO NOTHING RETURNING id
"""

INSERT_BLOB_USES = "INSERT INTO workflows_blobuse (run_id, blob_id) VALUES {rows} ON CONFLICT DO NOTHING"

# A run that has lost a worker counts as executing only from its first write, since it may first wait its turn.
CLAIM = """
WITH v (run, holder, now, lease_end) AS (VALUES {rows})
UPDATE workflows_run
SET status = 'running', worker = v.holder, fence = fence + 1, due_at = v.lease_end, poked = FALSE,
    executing = (crashes = 0), started_at = COALESCE(started_at, v.now)
FROM v WHERE id = v.run AND status = 'queued'
RETURNING id, workflow_id, version_id, caller_id, "trigger", lane, inputs, options, created_at, started_at,
          fence, event_seq, crashes, cancel_requested
"""

RENEW = """
WITH v (run, token, lease_end) AS (VALUES {rows})
UPDATE workflows_run SET due_at = v.lease_end
FROM v WHERE id = v.run AND fence = v.token AND status = 'running'
RETURNING id, cancel_requested, poked
"""

# The fence: only the rows that this returns may have their steps written.
ADVANCE = """
WITH v (run, token, seq, spent_tokens, spent_cost, progressed, now, next_status, result, failure, dead, next_due)
AS (VALUES {rows})
UPDATE workflows_run
SET event_seq = v.seq, tokens = v.spent_tokens, cost = CAST(v.spent_cost AS NUMERIC),
    crashes = CASE WHEN v.progressed THEN 0 ELSE crashes END,
    status = v.next_status, executing = (v.next_status = 'running'),
    outputs = v.result, error = v.failure, dead_letter = v.dead,
    queued_at = CASE WHEN v.next_status = 'queued' THEN v.now ELSE queued_at END,
    ended_at = CASE WHEN v.next_status IN ('succeeded', 'failed', 'cancelled') THEN v.now END,
    due_at = CASE WHEN v.next_status = 'running' THEN due_at
                  WHEN v.next_status = 'waiting' AND (poked OR cancel_requested) THEN v.now
                  ELSE CAST(v.next_due AS DOUBLE PRECISION) END
FROM v WHERE id = v.run AND fence = v.token AND status = 'running'
RETURNING id, fence
"""

UPSERT_STEPS = """
INSERT INTO workflows_step (run_id, number, node, path, attempt, type, status, started_at, ended_at, fingerprint,
                            inputs, outputs, details)
VALUES {rows} ON CONFLICT (run_id, number) DO UPDATE
SET status = excluded.status, ended_at = excluded.ended_at, inputs = excluded.inputs, outputs = excluded.outputs,
    details = excluded.details
"""


@lru_cache(maxsize=256)
def _sql(statement: str, vendor: str, width: int, count: int) -> str:
    markers = ["?" if vendor == "sqlite" else f"${number + 1}" for number in range(width * count)]
    rows = (",".join(markers[start : start + width]) for start in range(0, len(markers), width))
    return statement.format(rows=f"({'),('.join(rows)})")


def _driver_cursor() -> Any:
    """One that sends the SQL as it is. Django's and psycopg's own would parse its thousands of markers each time."""
    if connection.vendor == "sqlite":
        return connection.connection.cursor()
    from psycopg import RawCursor

    return RawCursor(connection.connection)


def execute(statement: str, rows: Sequence[Row]) -> list[Row]:
    """Run a statement over any number of rows, within a transaction, and gather what it returns."""
    returned: list[Row] = []
    for start in range(0, len(rows), ROWS_PER_STATEMENT):
        chunk = rows[start : start + ROWS_PER_STATEMENT]
        with connection.wrap_database_errors:
            sql = _sql(statement, connection.vendor, len(chunk[0]), len(chunk))
            cursor = _driver_cursor().execute(sql, list(chain.from_iterable(chunk)))
            if cursor.description:
                returned += cursor.fetchall()
    return returned
