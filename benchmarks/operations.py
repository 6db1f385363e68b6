"""Schedules, webhooks and the dashboard."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.harness import Bench, Flow, Target, Usage, drive
from devtools.history import add_history
from devtools.processes import wait_until
from tests.harness import MockServer, Reply

SCHEDULES = 1000
RUNS = 1_000_000


def bench_schedules(bench: Bench) -> None:
    api = bench.api
    flow = Flow(n="number").output(double="{{ start.n * 2 }}")
    workflows = [api.publish(flow) for _ in range(100)]

    def add(n: int) -> None:
        body = {"at": "2999-01-01T00:00Z", "inputs": {"n": n}}
        api.call("POST", f"/workflows/{workflows[n % len(workflows)]}/schedules", body)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(SCHEDULES)))
    # They share one time. Setting it last keeps the first from firing before the last exists.
    moving = (
        "import datetime, time\n"
        "from django_celery_beat.models import ClockedSchedule\n"
        "clocked, due = ClockedSchedule.objects.get(), int(time.time()) + 10\n"
        "clocked.clocked_time = datetime.datetime.fromtimestamp(due, datetime.UTC)\n"
        "clocked.save()\n"
        "print(due)"
    )
    due = int(bench.xgen.python(moving))
    time.sleep(due - time.time())

    ended = "select inputs, outputs, started_at from workflows_run where status = 'succeeded'"
    with Usage(bench.xgen.processes.values()) as used:
        while len(runs := bench.xgen.sql(ended)) < SCHEDULES and time.time() < due + 60:
            time.sleep(1)
    assert sorted(run[:2] for run in runs) == sorted(
        (f'{{"n":{n}}}', f'{{"double":{2 * n}}}') for n in range(SCHEDULES)
    )
    starts = [run[2] - due for run in runs]
    bench.report("1,000 schedules due together: first run started after", min(starts), "s", at_least=0)
    bench.report("1,000 schedules due together: last run started after", max(starts), "s", at_most=10)
    bench.report("CPU time to fire and run them all", used.cpu_seconds, "s")


def bench_webhooks(bench: Bench) -> None:
    workflow = bench.api.publish(Flow(token="text").output(echo="{{ start.token }}"))
    webhook = bench.api.call("POST", f"/workflows/{workflow}/webhooks", {"wait": 30})
    target = Target(
        webhook["url"],
        '{"token": "{token}"}',
        lambda run, token: run["outputs"] == {"echo": token},
        {"X-Webhook-Secret": webhook["secret"]},
    )
    bench.report("a webhook that answers with outputs, one caller", drive(target, runs=200).checked().p50, "ms")
    bench.report("the same, 32 callers", drive(target, clients=32, runs=2000).checked().per_second, "calls/s")


def bench_history(bench: Bench) -> None:
    xgen, api = bench.xgen, bench.api
    workflows = [api.publish(Flow(f"Report {n}").output(ok=True)) for n in range(100)]
    xgen.stop()
    add_history(xgen, workflows, RUNS, days=28)
    xgen.start()
    began = time.perf_counter()
    counted = "select succeeded + failed from ops_tally where span = 0"
    wait_until(lambda: time.sleep(0.5) or xgen.sql(counted) == [(RUNS,)], "the first count", timeout=600)
    bench.report("counting 1,000,000 runs for the first time", time.perf_counter() - began, "s")

    def page(path: str) -> str:
        return api.get(api.url + path).raise_for_status().text

    def dashboard(period: str) -> str:
        """As in a browser, the charts are fetched if they were not ready with the page."""
        html = page(f"/admin/ops/?period={period}")
        return html if "data-chart" in html else page(f"/admin/ops/?period={period}&panel=activity")

    # While the first probes are out, the page waits 150 ms for their panels and then goes without them.
    cold = partial(dashboard, "day")
    bench.time("dashboard, first page after a start", cold, check=lambda html: "Report 99" in html, repeat=1, warm_up=0)
    api.call("POST", "/ops/health")
    page("/admin/ops/?panel=collections")
    for period, shows in ("day", "Report 99"), ("week", "Report 99"), ("month", "1,000,000"):
        show = partial(dashboard, period)
        bench.time(f"dashboard, last {period}", show, check=lambda html, shows=shows: shows in html, at_most_ms=300)
    bench.time("metrics", partial(page, "/metrics"), check=lambda text: '"failed"} 100000.0' in text, at_most_ms=300)

    middle = xgen.sql(f"select id from workflows_run order by id limit 1 offset {RUNS // 2}")[0][0]
    for name, query, rows in [
        ("newest", {}, True),
        ("half-way down", {"cursor": middle}, True),
        ("of one workflow", {"workflow": workflows[7]}, True),
        ("failed", {"status": "failed"}, True),
        ("waiting, of which there is none", {"status": "waiting"}, False),
        ("running, of which there is none", {"status": "running"}, False),
        ("of webhooks, of which there is none", {"trigger": "webhook"}, False),
    ]:
        fetch = partial(api.call, "GET", "/runs", **query)
        bench.time(
            f"history: {name}", fetch, check=lambda found, rows=rows: bool(found["items"]) == rows, at_most_ms=300
        )
    newcomer = partial(xgen.client("editor").call, "GET", "/runs")
    bench.time("history: of an editor who has none", newcomer, check=lambda found: not found["items"], at_most_ms=300)


def bench_health(bench: Bench) -> None:
    api, server = bench.api, bench.enter_context(MockServer())
    for n in range(10):
        url = server.on(f"/{n}/models", Reply({"data": [{"id": "m"}]}, delay=0.2)).removesuffix("/models")
        api.call("POST", "/connections", {"name": f"model {n}", "kind": "openai", "base_url": url})
    began = time.perf_counter()
    with ThreadPoolExecutor(100) as pool:
        reports = list(pool.map(lambda _: api.call("GET", "/ops/health"), range(100)))
    bench.report("100 health requests at once, 10 dependencies of 200 ms", (time.perf_counter() - began) * 1000, "ms")
    assert all(sum(check["ok"] for check in report["checks"] if check["kind"] == "model") == 10 for report in reports)
    bench.report("probes of each dependency", server.count() / 10, at_most=1)


def bench_retention(bench: Bench) -> None:
    xgen, api = bench.xgen, bench.api
    add_history(xgen, [api.publish(Flow().output(ok=True))], 100_000, days=200, until_days=100)
    began = time.perf_counter()
    outcome = api.call("POST", "/ops/retention")
    assert (outcome["expired"], outcome["steps"]) == (100_000, 0)
    bench.report("removing expired runs of two steps", 100_000 / (time.perf_counter() - began), "runs/s")
