"""The `xgen` commands, with no history and with a long one. Backups, search and start-up have their own benchmarks."""

import secrets
import subprocess
import sys
from functools import partial

from benchmarks.harness import Bench, Flow
from devtools.databases import ROOT
from devtools.history import add_history

RUNS = 200_000
BARE_IMPORTS = "import django.db.models; from pydantic import BaseModel"


def bench_commands(bench: Bench) -> None:
    xgen = bench.xgen
    workflow, admin = bench.api.publish(Flow().output(ok=True)), bench.api.username
    floor = partial(subprocess.run, [sys.executable, "-c", BARE_IMPORTS], check=False)
    bench.time("the floor: importing Django's ORM and pydantic", floor, check=lambda done: done.returncode == 0)
    commands = {
        "--help": (lambda: ["--help"], "backup"),
        "run": (lambda: ["run", ROOT / "examples/greeting.json", "--input", "name=x"], '"succeeded"'),
        "user add": (lambda: ["user", "add", f"u{secrets.token_hex(4)}", "--role", "editor"], "Added"),
        "user list": (lambda: ["user", "list"], admin),
        "token": (lambda: ["token", admin], "xgen_"),
        "migrate": (lambda: ["migrate"], "No migrations to apply"),
        "doctor": (lambda: ["doctor"], "ok"),
        "openapi": (lambda: ["openapi"], "/api/v1/runs"),
    }
    for history in ("no history", f"{RUNS:,} runs"):
        for name, (arguments, says) in commands.items():
            bench.time(
                f"xgen {name}, {history}",
                lambda arguments=arguments: xgen.cli(*arguments()),  # type: ignore[misc]
                check=lambda done, says=says: says in done.stdout,  # type: ignore[misc]
                repeat=3,
            )
        if history == "no history":
            add_history(xgen, [workflow], RUNS, days=28)
