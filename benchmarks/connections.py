"""The Python, HTTP and parsing nodes."""

from benchmarks.harness import Bench, Flow
from devtools.client import Json

CHAIN = 100


def _chain(type_name: str, **params: object) -> Flow:
    """Nodes n1 to n100 in a row. `PREVIOUS` in a parameter stands for the id of the one before."""
    flow = Flow().add("n0", "python", code="0")
    for number in range(1, CHAIN + 1):
        flow.add(f"n{number}", type_name, **{name: _after(value, f"n{number - 1}") for name, value in params.items()})
    return flow.output(last=f"{{{{ n{CHAIN} }}}}")


def _after(value: object, previous: str) -> Json | object:
    if isinstance(value, dict):
        return {name: _after(item, previous) for name, item in value.items()}
    return value.replace("PREVIOUS", previous) if isinstance(value, str) else value


def bench_python(bench: Bench) -> None:
    workflow = bench.api.publish(_chain("python", code="n + 1", inputs={"n": "{{ PREVIOUS.result }}"}))
    total = bench.time(
        f"a run of {CHAIN} trivial Python nodes in a row",
        lambda: bench.api.outputs(workflow),
        check=lambda outputs: outputs["last"]["result"] == CHAIN,
        repeat=9,
    )
    bench.report("one of them", total / CHAIN, "ms", at_most=2)

    for rows in (10_000, 100_000):
        flow = Flow().add("made", "python", code=f"[{{'n': n, 'won': n * 0.1}} for n in range({rows})]", as_table=True)
        flow.add("sum", "python", code="sum(row['won'] * 1.1 for row in rows)", inputs={"rows": "{{ made.table }}"})
        table = bench.api.publish(flow.output(sum="{{ sum.result }}"))
        bench.time(
            f"{rows:,} rows from Python to a table and back",
            lambda: bench.api.outputs(table),  # noqa: B023
            check=lambda outputs: outputs["sum"] * 200 == 11 * rows * (rows - 1),  # noqa: B023
            repeat=3,
        )


def bench_http(bench: Bench) -> None:
    workflow = bench.api.publish(_chain("http.request", url=f"{bench.sleeper}/sleep?ms=0&tag=PREVIOUS"))
    total = bench.time(
        f"a run of {CHAIN} HTTP requests in a row",
        lambda: bench.api.outputs(workflow),
        check=lambda outputs: outputs["last"]["body"] == {"tag": f"n{CHAIN - 1}"},
    )
    bench.report("one of them, with its breaker and checkpoints", total / CHAIN, "ms")


def bench_parsing(bench: Bench) -> None:
    count, words = 5000, "매출이 12% 늘었다. " * 8
    item = f"<item><title>제목</title><link>https://example.com/1</link><description>{words}</description></item>"
    feed = f'<rss version="2.0"><channel>{item * count}</channel></rss>'
    documents: dict[str, tuple[str, str, Json]] = {
        "parse.json": ("[" + ",".join([f'{{"won": 1.10, "text": "{words}"}}'] * count) + "]", "data", {}),
        "parse.xml": (feed, "items", {"items_path": "item"}),
        "parse.rss": (feed, "items", {}),
        "parse.html": (f'<li><a href="/1">{words}</a>' * count, "items", {"selector": "li"}),
    }
    for type_name, (text, output, params) in documents.items():
        flow = Flow(file="file").add("parse", type_name, source="{{ start.file }}", **params)
        workflow = bench.api.publish(flow.output(count=f"{{{{ len(parse.{output}) }}}}"))
        file = bench.api.upload("document", text)
        bench.time(
            f"{type_name}: {count:,} items, {len(text.encode()) / 2**20:.1f} MB",
            lambda: bench.api.outputs(workflow, file=file),  # noqa: B023
            check=lambda outputs: outputs == {"count": count},
            repeat=3,
        )
