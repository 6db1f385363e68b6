"""Runs the `bench_*` functions of the modules in this folder."""

import argparse
import importlib
import pkgutil
import signal
from pathlib import Path

from benchmarks.harness import Bench, describe_machine
from devtools.installation import PROFILES

areas = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if not module.ispkg and not module.name.startswith("_")
]
parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="AREA[.NAME]", help=f"by default all of: {', '.join(areas)}")
parser.add_argument("--profile", choices=PROFILES, default="embedded")
arguments = parser.parse_args()

chosen = {}
for name in arguments.names or areas:
    area, _, only = name.partition(".")
    members = vars(importlib.import_module(f"benchmarks.{area}")) if area in areas else {}
    found = {key[6:]: value for key, value in members.items() if key.startswith("bench_")}
    found = {f"{area}.{key}": value for key, value in found.items() if only in ("", key)}
    if arguments.names and not found:
        parser.error(f"there is no benchmark called {name}")
    chosen |= found

signal.signal(signal.SIGTERM, signal.default_int_handler)
print(f"{describe_machine()}; {arguments.profile} profile")
missed = []
for name, function in chosen.items():
    print(f"\n{name}", flush=True)
    with Bench(arguments.profile) as bench:
        function(bench)
    missed += bench.missed
if missed:
    raise SystemExit(f"\nMissed: {'; '.join(missed)}")
