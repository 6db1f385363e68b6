"""Backup and restore of a long history and large files, into the chosen profile."""

import os

from benchmarks.harness import Bench, Flow, Usage

RUNS = int(os.environ.get("BACKUP_RUNS", 20_000))
COPY_HISTORY = """
import sys
from django.db import connection, transaction
from apps.workflows.models import Run, Step
with transaction.atomic(), connection.cursor() as cursor:
    for model, key in ((Run, "id"), (Step, "run_id")):
        names = [f'"{field.column}"' for field in model._meta.local_concrete_fields]
        values = ["printf('%032x', n)" if name == f'"{key}"' else name for name in names]
        cursor.execute(
            f"with recursive copies(n) as (select 1 union all select n + 1 from copies where n < {sys.argv[1]}) "
            f"insert into {model._meta.db_table} ({', '.join(names)}) "
            f"select {', '.join(values)} from copies, {model._meta.db_table} where {key} = '{sys.argv[2]}'"
        )
"""


def bench_round_trip(bench: Bench) -> None:
    source, flow = bench.install(profile="embedded"), Flow(v="text")
    for number in range(10):
        flow.add(f"t{number}", "template", text="{{ start.v }}")
    run = source.client().run(flow.output(v="{{ t9.text }}"), v="서울")
    for number in range(4):
        source.client().upload(f"{number}.bin", os.urandom(50 * 2**20))
    source.stop()
    source.python(COPY_HISTORY, RUNS - 1, run["id"])
    target, path = bench.install(start=False), bench.directory / "backup.zip"

    for installation, command in ((source, "backup"), (target, "restore")):
        process = installation.process(command)
        process.command.append(str(path))
        with Usage([process.start(wait=False)]) as used:
            assert process.wait(timeout=1200) == 0, process.log
        bench.report(f"{command} of {RUNS:,} runs of 12 steps and 200 MB of files", used.seconds, "s")
        bench.report(f"{command}, peak memory", used.peak_mb, "MB")
    assert target.sql("select count(*) from workflows_step") == [(12 * RUNS,)]
    assert sum(file.stat().st_size for file in target.home.glob("blobs/*/*")) == 200 * 2**20
