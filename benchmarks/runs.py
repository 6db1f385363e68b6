"""The engine: loops and recovery."""

import time

from benchmarks.harness import Bench, Flow, Usage
from devtools.processes import wait_until


def bench_loops(bench: Bench) -> None:
    flow = Flow(n="number").add("loop", "for_each", items="{{ range(start.n) }}", collect="{{ twice.n }}")
    flow.add("twice", "set", parent="loop", values={"n": "{{ loop.item * 2 }}"})
    workflow, api, times = bench.api.publish(flow.output(total="{{ sum(loop.results) }}")), bench.api, []
    for n in (2000, 20_000):
        with Usage(bench.xgen.processes.values()) as used:
            check = {"total": n * (n - 1)}.__eq__
            times.append(
                bench.time(f"for-each, {n:,} items", lambda n=n: api.outputs(workflow, n=n), check=check, repeat=3)
            )  # type: ignore[misc]
        bench.report(f"for-each, {n:,} items, peak memory", used.peak_mb, "MB")
    bench.report("for-each, 20,000 against 2,000", times[1] / times[0], "×", at_most=12)
    run = api.call("GET", "/runs", workflow=workflow)["items"][0]
    bench.time("its top-level steps", lambda: api.steps(run, path=""), check=lambda steps: len(steps) == 3)
    bench.time("its last iteration", lambda: api.steps(run, path="loop:19999"), check=lambda steps: len(steps) == 1)


def bench_recovery(bench: Bench) -> None:
    """From kill -9 to the run's end, less its call. A cluster has a second worker; `xgen serve` is started again."""
    xgen = bench.install("web", "worker")
    api = xgen.client()
    run = api.start(Flow().add("call", "http.request", url=f"{bench.sleeper}/sleep?ms=3000&tag=x"))
    wait_until(lambda: api.steps(run, node="call"))
    successor = xgen.process("worker", "second").start(wait=False) if xgen.services else xgen.worker
    xgen.worker.kill()
    killed = time.perf_counter()
    successor.start()
    assert api.wait(run)["status"] == "succeeded" and len(api.steps(run, node="call")) == 2
    bench.report("kill -9 until the run goes on", time.perf_counter() - killed - 3, "s", at_most=15)
