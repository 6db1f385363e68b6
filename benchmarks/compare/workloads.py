"""What every product is put through. Each workload returns its figures by name."""

import random
import statistics
import sys
import time
from collections import Counter
from typing import Any

from benchmarks.compare.contender import Contender
from benchmarks.harness import Load, Target, Usage, drive, rss_mb
from devtools.processes import wait_until

Figures = dict[str, float]


def measure(product: Contender, target: Target, **limits: Any) -> tuple[Load, Usage]:
    with Usage(product.processes) as used:
        load = drive(target, **limits)
    if used.others > 0.3:
        print(f"    other work used {used.others:.1f} cores: distrust this figure", file=sys.stderr)
    return load.checked(), used


def warmed(target: Target, runs: int = 0, seconds: float = 0) -> Target:
    # A webhook may take a moment to exist.
    wait_until(lambda: not any("HTTP 404" in error for error in drive(target, runs=1).errors), timeout=30)
    drive(target, runs=runs, seconds=seconds).checked()
    return target


def chain_target(product: Contender, length: int) -> Target:
    return product.target(product.chain(length), lambda answer, token: product.value(answer) == token + ".x" * length)


def calls_target(product: Contender, ms: int, suffixes: list[str]) -> Target:
    def check(answer: Any, token: str) -> bool:
        return sorted(product.tags(answer)) == [token + suffix for suffix in suffixes]

    return warmed(product.target(product.calls(ms, suffixes), check))


def start(product: Contender) -> Figures:
    """On a migrated database."""
    times = []
    for _ in range(3):
        product.kill()
        began = time.perf_counter()
        product.start()
        times.append(time.perf_counter() - began)
    time.sleep(3)
    return {"start to ready, s": statistics.median(times), "idle memory, MB": rss_mb(product.processes)}


def chain10(product: Contender) -> Figures:
    target = warmed(chain_target(product, 10), 200, 3)
    one, _ = measure(product, target, runs=500, seconds=7)
    many, used = measure(product, target, clients=32, runs=10_000, seconds=10)
    return {
        "chain10, one client, p50 ms": one.p50,
        "chain10, 32 clients, runs/s": many.per_second,
        "chain10, 32 clients, CPU ms a run": used.cpu_seconds * 1000 / len(many.latencies_ms),
    }


def chain100(product: Contender) -> Figures:
    load, _ = measure(product, warmed(chain_target(product, 100), 20, 1), runs=200, seconds=8)
    return {"chain100, one client, p50 ms": load.p50}


def fanout(product: Contender) -> Figures:
    """Ten branches, each a 200 ms call."""
    load, _ = measure(product, calls_target(product, 200, [f"-{n}" for n in range(10)]), runs=30, seconds=8)
    return {"fanout, p50 ms": load.p50}


def slowio(product: Contender) -> Figures:
    """500 runs at once, each a 2 s call."""
    load, used = measure(product, calls_target(product, 2000, [""]), clients=500, runs=500, deadline=150)
    return {"slowio, s": load.seconds, "slowio, peak MB": used.peak_mb}


def table(product: Contender) -> Figures:
    """100,000 CSV rows: keep qty > 5, sum qty by region."""
    path, rng, sums = product.bench.directory / "data/sales.csv", random.Random(1), Counter[str]()
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as out:
        out.write("id,region,product,qty,price,date\n")
        for row in range(100_000):
            region, qty = rng.choice(["North", "South", "East", "West", "Central"]), rng.randint(1, 10)
            day = f"2025-{row % 12 + 1:02}-{row % 28 + 1:02}"
            out.write(f"{row},{region},P{row % 200:03},{qty},{rng.uniform(1, 500):.2f},{day}\n")
            sums[region] += qty if qty > 5 else 0
    target = product.target(product.table(path), lambda answer, _: product.sums(answer) == sums)
    time.sleep(1)
    load, _ = measure(product, target, runs=1, deadline=150)
    return {"table, 100,000 rows, s": load.seconds}
