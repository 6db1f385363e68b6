"""Workloads for XGEN alone: size, bursts, waiting runs and a soak."""

import contextlib
import os
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.compare.workloads import Figures, chain_target, measure, warmed
from benchmarks.compare.xgen import Xgen
from benchmarks.harness import Usage, drive, percentile, rss_mb
from benchmarks.harness.usage import members, total
from devtools.processes import wait_until

MANY = 10_000
SOAK_SECONDS = float(os.environ.get("SOAK_SECONDS", 600))


def scaling(xgen: Xgen) -> Figures:
    small, large = (measure(xgen, warmed(chain_target(xgen, n), 5, 2), runs=50, seconds=5)[0] for n in (100, 1000))
    return {"chain1000, one client, p50 ms": large.p50, "chain1000 against chain100, times": large.p50 / small.p50}


@contextlib.contextmanager
def editing(xgen: Xgen) -> Iterator[list[float]]:
    """Meanwhile, open and save a draft and list runs, as an editor would. Gives each call's milliseconds."""
    api, times, done = xgen.api, [], threading.Event()
    path = f"/workflows/{api.create(api.call('GET', f'/workflows/{xgen.workflow}/export'))}"

    def timed(*call: Any) -> Any:
        began = time.perf_counter()
        answer = api.call(*call)
        times.append((time.perf_counter() - began) * 1000)
        return answer

    def edit() -> None:
        while not done.wait(0.25):
            draft = timed("GET", path)
            document = {**draft["document"], "description": str(len(times))}
            timed("PUT", path, {"revision": draft["revision"], "document": document})
            timed("GET", "/runs")

    with ThreadPoolExecutor(1) as thread:
        editor = thread.submit(edit)
        try:
            yield times
        finally:
            done.set()
        editor.result()


def submit_many(xgen: Xgen, url: str) -> dict[str, str]:
    """The token of each acknowledged run, by its id."""
    tokens: dict[str, str] = {}
    target = xgen.target(url, lambda run, token: tokens.setdefault(run["id"], token) == token)
    drive(target, clients=64, runs=MANY, seconds=600, deadline=600).checked()
    assert len(tokens) == MANY
    return tokens


def wait_until_none_runs(xgen: Xgen) -> None:
    def busy(status: str) -> bool:
        return bool(xgen.api.call("GET", "/runs", workflow=xgen.workflow, status=status)["items"])

    wait_until(lambda: not busy("queued") and not busy("running"), "the runs", timeout=600)


def burst(xgen: Xgen) -> Figures:
    url = xgen.chain(10, wait=0)
    with editing(xgen) as times, Usage(xgen.processes) as used:
        tokens = submit_many(xgen, url)
        wait_until_none_runs(xgen)
    outputs = {run["id"]: run["outputs"] for run in xgen.api.items("/runs", workflow=xgen.workflow)}
    return {
        "burst of 10,000, s": used.seconds,
        "burst, runs lost": sum(outputs.get(run) != {"v": token + ".x" * 10} for run, token in tokens.items()),
        "burst, peak MB": used.peak_mb,
        "burst, editor p95 ms": percentile(times, 0.95),
    }


def waiting(xgen: Xgen) -> Figures:
    before = rss_mb(xgen.processes)
    submit_many(xgen, xgen.chain(1, wait=0, after_seconds=86_400))
    wait_until_none_runs(xgen)
    assert len(xgen.api.items("/runs", workflow=xgen.workflow, status="waiting")) == MANY
    with Usage(xgen.processes) as used:
        time.sleep(10)  # also long enough for each worker to report again
    return {
        "10,000 waiting, worker slots held": xgen.installation.sql("select sum(runs) from workflows_worker")[0][0],
        "10,000 waiting, CPU %": 100 * used.cpu_seconds / used.seconds,
        "10,000 waiting, added MB": used.peak_mb - before,
    }


def soak(xgen: Xgen) -> Figures:
    """chain10 from 8 clients, in 20 slices. Growth is from the second quarter to the last."""
    target, samples, runs = chain_target(xgen, 10), [], 0
    with editing(xgen) as times:
        for _ in range(20):
            load = drive(target, clients=8, runs=10**6, seconds=SOAK_SECONDS / 20, deadline=SOAK_SECONDS / 20 + 60)
            runs += len(load.checked().latencies_ms)
            among = members(xgen.processes)
            threads, files = total(among, lambda one: one.num_threads()), total(among, lambda one: one.num_fds())
            samples.append((rss_mb(xgen.processes), threads, files))
    memory, threads, files = (
        statistics.median(series[15:]) - statistics.median(series[5:10]) for series in zip(*samples, strict=True)
    )
    [(stored,)] = xgen.installation.sql(
        f"select count(*) from workflows_run where workflow_id = '{xgen.workflow}' and status = 'succeeded'"
    )
    return {
        "soak, runs": runs,
        "soak, runs lost": runs - stored,
        "soak, growth in MB": memory,
        "soak, growth in threads": threads,
        "soak, growth in files and connections": files,
        "soak, editor p95 ms": percentile(times, 0.95),
    }
