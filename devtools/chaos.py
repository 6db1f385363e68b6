"""Runs with side effects, while a cluster's processes and services are killed and frozen.

python -m devtools.chaos [--runs 1000] [--seed 1] [--rounds 3]
"""

import argparse
import contextlib
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

from devtools.client import ENDED, Client, Json
from devtools.flows import Flow
from devtools.installation import Installation
from devtools.processes import Process, wait_until
from devtools.services import private_services

STEPS = {"read": "GET", "charge": "POST", "store": "PUT", "notify": "POST"}
CALL_SECONDS = 0.3
DEADLINE_SECONDS = 900


class CountingService(ThreadingHTTPServer):
    """Counts the calls to each path, and answers each with its number."""

    request_queue_size = 1024

    def __init__(self) -> None:
        self.calls: Counter[str] = Counter()
        self.lock = threading.Lock()
        super().__init__(("127.0.0.1", 0), _Handler)
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: CountingService

    def do_GET(self) -> None:
        with self.server.lock:
            self.server.calls[self.path] += 1
            number = str(self.server.calls[self.path]).encode()
        time.sleep(CALL_SECONDS)
        with contextlib.suppress(OSError):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n" + number)

    do_POST = do_PUT = do_GET

    def log_message(self, *_: object) -> None:
        pass


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)  # each breaks a promise


def flow(port: int) -> Flow:
    made = Flow(n="number")
    for name, method in STEPS.items():
        made.add(name, "http.request", method=method, url=f"http://127.0.0.1:{port}/{{{{ start.n }}}}/{name}")
    return made.output(n="{{ start.n }}")


def submit(api: Client, workflow: str, n: int, deadline: float) -> str:
    """Try until the run is acknowledged, as a careful caller would."""
    while time.monotonic() < deadline:
        with contextlib.suppress(httpx.TransportError):
            response = api.post(
                f"/workflows/{workflow}/runs", json={"inputs": {"n": n}}, headers={"Idempotency-Key": f"{n}"}
            )
            if response.is_success:
                return response.json()["id"]
        time.sleep(0.2)
    raise TimeoutError(f"Run {n} was never accepted")


def disruptions(xgen: Installation, lease: float, rng: random.Random) -> dict[str, Callable[[], object]]:
    assert xgen.services
    workers = [xgen.worker, xgen.process("worker", "second")]

    def restart(process: Process) -> None:
        process.kill()
        process.start()

    def freeze() -> None:
        (worker := rng.choice(workers)).pause()
        time.sleep(lease + 2)
        worker.resume()

    services = xgen.services
    return {
        "worker killed": lambda: restart(rng.choice(workers)),
        "worker stopped": lambda: rng.choice(workers).restart(),
        "worker frozen past its lease": freeze,
        "web killed": lambda: restart(xgen.web),
        "RabbitMQ killed": lambda: restart(services.rabbitmq),
        "Redis killed": lambda: restart(services.redis),
        "Postgres killed": lambda: restart(services.postgres),
    }


def judge(n: int, run: Json, steps: list[Json], calls: Counter[str]) -> Iterator[str]:
    """The promises that one run broke."""
    if run["status"] not in ENDED or any(step["status"] in ("running", "waiting") for step in steps):
        yield "is stuck"
    if run["status"] == "succeeded" and run["outputs"] != {"n": n}:
        yield f"has the wrong result {run['outputs']}"
    if run["status"] != "succeeded" and (run["error"] or {}).get("code") != "step.uncertain":
        yield f"failed with {run['error']}"
    for name, method in STEPS.items():
        made, attempts = calls[f"/{n}/{name}"], [step for step in steps if step["node"] == name]
        finished = [step for step in attempts if step["status"] == "succeeded"]
        if made > len(attempts) or (finished and finished != attempts[-1:]):
            yield f"repeated the finished step {name}, or made a call that it did not record"
        if method == "POST" and made > 1:
            yield f"repeated the unsafe effect {name}"
        if method == "POST" and made and not finished and (run["error"] or {}).get("node") != name:
            yield f"did not report the cut-off effect {name}"
        if finished and not made:
            yield f"claims the call {name}, which was never made"


def run_chaos(directory: Path, *, runs: int, seed: int, rounds: int, lease: float = 10) -> Report:
    rng, report, deadline = random.Random(seed), Report(), time.monotonic() + DEADLINE_SECONDS
    with contextlib.ExitStack() as stack:
        service = stack.enter_context(CountingService())
        services = stack.enter_context(private_services())
        xgen = stack.enter_context(Installation(directory, services, env={"XGEN_LEASE_SECONDS": lease}))
        xgen.start("web", "worker").process("worker", "second").start()
        api, actions = xgen.client(), disruptions(xgen, lease, rng)
        workflow = api.publish(flow(service.server_port))
        plan = [name for _ in range(rounds) for name in rng.sample(sorted(actions), len(actions))]
        with ThreadPoolExecutor(8) as callers:
            accepted = []
            for index, name in enumerate(plan):
                # Each disruption strikes while its own share of the runs is arriving and calling out.
                before = service.calls.total()
                accepted += [
                    (n, callers.submit(submit, api, workflow, n, deadline)) for n in range(index, runs, len(plan))
                ]
                wait_until(lambda before=before: service.calls.total() > before, "calls", timeout=120)  # type: ignore[misc]
                time.sleep(rng.random() * CALL_SECONDS * 3)
                actions[name]()
                report.counts[name] += 1
        with contextlib.suppress(TimeoutError):
            unfinished = "select 1 from workflows_run where ended_at is null limit 1"
            wait_until(lambda: not xgen.sql(unfinished), timeout=180)
        stored = {run["id"]: run for run in api.items("/runs", limit=1000)}
        if len(stored) != runs:
            report.faults.append(f"{runs} runs were acknowledged, and {len(stored)} are stored")
        for n, future in accepted:
            run = stored[future.result()]
            steps = api.steps(run)
            report.faults += [f"Run {n} {fault}" for fault in judge(n, run, steps, service.calls)]
            report.counts[
                "runs that succeeded" if run["status"] == "succeeded" else "runs that report a cut-off effect"
            ] += 1
            report.counts["safe calls cut off and repeated"] += sum(step["attempt"] > 1 for step in steps)
        report.counts["calls"] = service.calls.total()
        service.shutdown()
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("runs", 1000), ("seed", 1), ("rounds", 3)):
        parser.add_argument(f"--{name}", type=int, default=default)
    with tempfile.TemporaryDirectory(prefix="xgen-chaos-") as directory:
        report = run_chaos(Path(directory), **vars(parser.parse_args()))
    print(*(f"{count:6} {name}" for name, count in report.counts.items()), sep="\n")
    print(f"{len(report.faults):6} promises broken", *report.faults[:50], sep="\n")
    sys.exit(bool(report.faults))


if __name__ == "__main__":
    main()
