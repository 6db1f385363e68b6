"""A long history of runs, written straight into the database."""

import secrets
import time

from devtools.installation import Installation

DAY = 86_400


def add_history(xgen: Installation, workflows: list[str], runs: int, days: float, until_days: float = 0.01) -> None:
    """Spread ended runs, of two steps each, over these published workflows from `days` ago to `until_days` ago.

    One in ten of a workflow's runs fails. Those of the nth workflow take n seconds, and each costs 0.01.
    """
    # The hourly retention is put off, so that the caller decides when these runs go.
    xgen.sql(f"""
        insert into schedules_mark (name, at) values ('retention', {time.time()})
        on conflict (name) do update set at = excluded.at
    """)
    first, gap = time.time() - days * DAY, (days - until_days) * DAY / runs
    tag, count = secrets.token_hex(9), len(workflows)
    at = f"({first} + n * {gap})"
    micros = f"cast({at} * 1000000 as bigint)"
    sortable = f"lpad(to_hex({micros}), 14, '0')" if xgen.services else f"printf('%014x', {micros})"
    failed = f"n / {count} % 10 = 9"
    error = '{"code": "failed", "message": "It failed.", "message_ko": "실패했습니다."}'
    places = ", ".join(f"({place}, '{workflow}')" for place, workflow in enumerate(workflows))
    xgen.sql(f"""
        with recursive numbers(n) as (select 0 union all select n + 1 from numbers where n < {runs - 1}),
            places(place, workflow) as (values {places})
        insert into workflows_run (id, workflow_id, version_id, caller_id, "trigger", lane, inputs, options, status,
                                   outputs, error, tokens, cost, created_at, started_at, ended_at)
        select {sortable} || '{tag}', id, published_id, owner_id, 'api', 'batch', '{{}}', '{{}}',
            case when {failed} then 'failed' else 'succeeded' end, case when not {failed} then '{{}}' end,
            case when {failed} then '{error}' end, 100, 0.01, {at}, {at}, {at} + place + 1
        from numbers cross join places cross join workflows_workflow
        where place = n % {count} and id = workflow
    """)
    xgen.sql(f"""
        insert into workflows_step (run_id, number, node, path, attempt, type, status, started_at, ended_at,
                                    fingerprint)
        select id, number, 'node', '', 1, 'template', status, started_at, ended_at, ''
        from workflows_run cross join (select 1 as number union all select 2) as numbers where id like '%{tag}'
    """)
    # The tallies have moved past these ids, so they start again.
    for table in ("ops_memo", "ops_tally", "ops_untalliedrun"):
        xgen.sql(f"delete from {table}")
    if xgen.services:
        xgen.sql("analyze")
