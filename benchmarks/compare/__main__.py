"""Runs XGEN and its peers one after another on fresh state, checks every answer, and prints ratios."""

import argparse
import signal
from functools import partial

from benchmarks.compare import endurance, report, watching, workloads
from benchmarks.compare.langflow import Langflow
from benchmarks.compare.n8n import N8n
from benchmarks.compare.xgen import Xgen
from benchmarks.harness import Bench, describe_machine, shown

PRODUCTS = {
    "xgen": partial(Xgen, profile="embedded"),
    "n8n-fast": partial(N8n, fast=True),
    "n8n": N8n,
    "langflow": Langflow,
    "xgen-cluster": partial(Xgen, profile="cluster"),
    "n8n-queue": partial(N8n, queue=True),
    "n8n-queue-fast": partial(N8n, queue=True, fast=True),
}
QUICK = [workloads.start, workloads.chain10, workloads.chain100, workloads.fanout, workloads.slowio]
SHARED = [*QUICK, workloads.table]
OURS_QUICK = [endurance.scaling, watching.sockets]
WORKLOADS = {
    workload.__name__: workload
    for workload in [*SHARED, *OURS_QUICK, endurance.burst, endurance.waiting, endurance.soak]
}


def choose(parser: argparse.ArgumentParser, given: list[str], known: dict[str, object]) -> list[str]:
    if unknown := set(given) - {*known, "all"}:
        parser.error(f"{', '.join(unknown)} is not one of: {', '.join(known)}, all")
    return [name for name in known if name in given or "all" in given]


def measure(name: str, chosen: list[str], figures: workloads.Figures) -> None:
    """Adds to `figures`. A failed workload is reported, and the rest go on with a fresh installation."""
    remaining = [key for key in chosen if name.startswith("xgen") or WORKLOADS[key] in SHARED]
    while remaining:
        with Bench() as bench:
            product = PRODUCTS[name](bench)
            product.start()
            product.sign_in()
            while remaining:
                workload = remaining.pop(0)
                try:
                    measured = WORKLOADS[workload](product)
                except (AssertionError, TimeoutError) as error:
                    failures.append(f"{name}: {workload}: FAILED: {str(error)[:600]}")
                    print(f"  {failures[-1]}", *(process.log[-2000:] for process in product.processes), sep="\n")
                    break
                figures |= measured
                print(*(f"  {name}: {figure}: {shown(value)}" for figure, value in measured.items()), sep="\n")


parser = argparse.ArgumentParser(prog="python -m benchmarks.compare", description=__doc__)
parser.add_argument(
    "workloads",
    nargs="*",
    default=[workload.__name__ for workload in QUICK + OURS_QUICK],
    help=f"{', '.join(WORKLOADS)} or all (default: %(default)s)",
)
parser.add_argument(
    "--with", dest="products", default="xgen,n8n-fast", help=f"{','.join(PRODUCTS)} or all (default: %(default)s)"
)
arguments = parser.parse_args()
signal.signal(signal.SIGTERM, signal.default_int_handler)

print(describe_machine())
failures: list[str] = []
results: dict[str, workloads.Figures] = {name: {} for name in choose(parser, arguments.products.split(","), PRODUCTS)}
for product_name, its_figures in results.items():
    measure(product_name, choose(parser, arguments.workloads, WORKLOADS), its_figures)
outcomes = [*report.targets(results), *failures]
print("", *report.table(results), "", *outcomes, sep="\n")
raise SystemExit(any(line.startswith("xgen") and ("MISSED" in line or "FAILED" in line) for line in outcomes))
