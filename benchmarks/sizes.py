"""The flow nodes and the calls around a run, with large values and large workflows, and with ten times as much."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

from benchmarks.harness import Bench, Flow
from devtools.client import Client

REPEATED = 100


def rows(size: int) -> list[dict[str, Any]]:
    return [{"id": n, "name": f"고객 {n}", "team": f"t{n % 50}", "amount": n * 7 % 1000} for n in range(size)]


def chain(size: int) -> Flow:
    flow, last = Flow(v="text"), "start.v"
    for number in range(size):
        flow.add(f"t{number}", "template", {"position": {"x": number * 300, "y": 0}}, text=f"{{{{ {last} }}}}")
        last = f"t{number}.text"
    return flow.output(v=f"{{{{ {last} }}}}")


def flow_nodes(callee: str) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each node's type, the port by which it goes on, and parameters that use all of `start.rows`."""
    every = "{{ start.rows }}"
    yield "template", "out", {"text": f"Rows: {every}"}
    yield "set", "out", {"values": {"rows": every}}
    yield "if", "true", {"condition": "{{ len(start.rows) > 0 }}"}
    yield "switch", "some", {"cases": [{"name": "some", "condition": "{{ len(start.rows) > 0 }}"}]}
    yield "merge", "out", {}
    yield "wait", "out", {"seconds": 0}
    yield "for_each", "out", {"items": [1], "collect": every}
    yield "repeat", "out", {"until": "{{ True }}", "collect": every}
    yield "workflow.call", "out", {"workflow": callee, "inputs": {"rows": every}}


def bench_flow_nodes(bench: Bench) -> None:
    api, length = bench.api, "{{ len(start.rows) }}"
    callee = api.publish(Flow(rows="json").output(count=length))

    def time(name: str, flow: Flow, size: int) -> None:
        run = partial(api.outputs, api.publish(flow), rows=rows(size))
        bench.time(name, run, check={"count": size}.__eq__, repeat=3)

    for size in (10_000, 100_000):
        time(f"start and output alone, {size:,} rows", Flow(rows="json").output(count=length), size)
    for kind, port, params in flow_nodes(callee):
        for repeats, size in (REPEATED, 1), (1, 10_000), (1, 100_000):
            flow, after = Flow(rows="json"), "start"
            for number in range(repeats):
                flow.add(f"n{number}", kind, after=after, **params)
                after = f"n{number}.{port}"
            time(f"{repeats} × {kind}, {size:,} rows", flow.output(after=after, count=length), size)


EXPRESSIONS: dict[str, Callable[[list[Any]], Any]] = {
    "sum([r.amount for r in start.rows if r.amount > 5])": lambda given: sum(
        r["amount"] for r in given if r["amount"] > 5
    ),
    "[upper(r.team) for r in start.rows][-1]": lambda given: given[-1]["team"].upper(),
    "[round(r.amount * 1.1) for r in start.rows][10]": lambda _: 77,
    "sorted(start.rows, 'amount', true)[0].amount": lambda _: 999,
    "len(unique(column(start.rows, 'team')))": lambda _: 50,
    "max(column(start.rows, 'id'))": lambda given: len(given) - 1,
    "len(from_json(to_json(start.rows)))": len,
}


def bench_expressions(bench: Bench) -> None:
    for expression, expected in EXPRESSIONS.items():
        workflow = bench.api.publish(Flow(rows="json").output(value=f"{{{{ {expression} }}}}"))
        for given in rows(10_000), rows(100_000):
            run, check = partial(bench.api.outputs, workflow, rows=given), {"value": expected(given)}.__eq__
            bench.time(f"{expression[:44]}, {len(given):,} rows", run, check=check, repeat=3)


def _get(api: Client, path: str, **query: Any) -> bytes:
    """Unparsed, so that the client's own work is not timed."""
    return api.get(path, params=query or None).raise_for_status().content


def _has(text: str) -> Callable[[bytes], bool]:
    return lambda answer: text.encode() in answer


def bench_large_workflows(bench: Bench) -> None:
    for size in (198, 1998):
        for name, call, check in _calls_on_a_chain(bench.api, size):
            bench.time(f"{size + 2:,} nodes: {name}", call, check=check)


def _calls_on_a_chain(api: Client, size: int) -> Iterator[tuple[str, Callable[[], Any], Callable[[Any], object]]]:
    flow, last, revisions = chain(size), f"t{size - 1}", count(1)
    *_, workflow = (api.publish(flow) for _ in range(20))
    path, run = f"/workflows/{workflow}", api.run(workflow, v="x")["id"]

    def save() -> int:
        revision = next(revisions)
        return api.call("PUT", path, {"revision": revision, "document": flow | {"name": f"Edit {revision}"}})[
            "revision"
        ]

    yield "validate", partial(api.call, "POST", "/validate", flow), lambda found: not found["problems"]
    yield "open", partial(_get, api, path), _has(last)
    yield "save", save, lambda revision: revision > 1
    yield (
        "save and publish",
        lambda: (save(), api.call("POST", f"{path}/publish", {})),
        lambda both: both[1]["revision"] == both[0],
    )
    yield "export", partial(_get, api, f"{path}/export"), _has(last)
    draft = partial(api.call, "POST", f"{path}/draft/runs", {"inputs": {"v": "x"}}, wait=60)
    yield "run the draft", draft, lambda run: run["outputs"] == {"v": "x"}
    yield "samples", partial(_get, api, f"{path}/samples"), _has(last)
    preview = partial(api.call, "POST", f"{path}/preview", {"node": last, "value": "{{ t0.text }}"})
    yield "preview", preview, lambda shown: shown["value"] == "x"
    yield "a run's detail", partial(_get, api, f"/runs/{run}/detail"), _has(last)
    yield "its events", partial(_get, api, f"/runs/{run}/events"), _has("event: done")
    yield "list 20 of them", partial(_get, api, "/workflows", limit=20), _has(workflow)


def bench_large_results(bench: Bench) -> None:
    """Five nodes that each pass the rows on, run ten times."""
    api = bench.api
    for size in (10_000, 100_000):
        flow = Flow(rows="json")
        for number in range(3):
            flow.add(f"n{number}", "set", values={"rows": "{{ start.rows }}"})
        workflow = api.create(flow.output(rows="{{ start.rows }}"))
        path, last = f"/workflows/{workflow}", _has(f"고객 {size - 1}")
        body = {"inputs": {"rows": rows(size)}}

        def run_draft(path: str = path, body: Any = body) -> bytes:
            return api.post(f"{path}/draft/runs", json=body, params={"wait": 60}).content

        bench.time(f"{size:,} rows: run the draft", run_draft, check=last, repeat=9)
        run = api.call("GET", "/runs", workflow=workflow, limit=1)["items"][0]["id"]
        for name, target, check in (
            ("the run", f"/runs/{run}", last),
            ("its steps", f"/runs/{run}/steps", _has("n2")),
            ("one step", f"/runs/{run}/steps/2", last),
            ("its events", f"/runs/{run}/events", last),
            ("samples", f"{path}/samples", _has("n2")),
            ("the history", f"/runs?workflow={workflow}&outputs=false", _has(run)),
        ):
            bench.time(f"{size:,} rows: {name}", partial(_get, api, target), check=check)
