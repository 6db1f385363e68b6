"""Every model node, against the scripted model."""

import asyncio
import json
import sys
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import aiohttp
import uvloop

from benchmarks.harness import Bench, Flow, Usage, percentile
from benchmarks.harness.load import open_session
from devtools.processes import Process, free_port, listening
from tests.agents.model_server import MODEL, ModelServer


def connect_model(bench: Bench) -> None:
    port = free_port()
    process = Process(
        "model",
        [sys.executable, "-m", "benchmarks._model", port],
        bench.directory,
        cwd=Path(__file__).parents[1],
        ready=lambda: listening(port),
    )
    bench.callback(process.kill)
    process.start()
    bench.api.call("POST", "/connections", ModelServer(port).connection(default_model=MODEL))


def chat_workflow(bench: Bench, node: str = "llm.prompt", **params: Any) -> str:
    flow = (
        Flow(message="text")
        .add("reply", node, prompt="{{ start.message }}", **params)
        .output(answer="{{ reply.text }}")
    )
    return bench.api.publish({**flow, "settings": {"chat": True}})


def stream(bench: Bench, workflow: str, clients: int, tokens: int, pace: float, delay: float) -> list[float]:
    """Milliseconds from the model's socket to the websocket, for each token. Each must come once, and in order."""
    url, delays = bench.api.url, []

    async def client(session: aiohttp.ClientSession, tag: str) -> None:
        order = json.dumps({"tag": tag, "tokens": tokens, "pace": pace, "delay": delay})
        async with session.post(f"{url}/api/v1/workflows/{workflow}/chat", json={"message": order}) as sent:
            run = (await sent.json())["run"]
        text = ""
        async with session.ws_connect(f"{url}/ws/runs/{run}") as socket:
            while (event := await socket.receive_json(timeout=60))["event"] != "done":
                if event["event"] == "delta":
                    now, piece = time.monotonic(), event["data"]["text"]
                    delays.extend((now - float(token.split()[2])) * 1000 for token in piece.split(";")[:-1])
                    text += piece
        assert text == event["data"]["outputs"]["answer"], event
        assert [token.split()[:2] for token in text.split(";")[:-1]] == [[tag, str(n)] for n in range(tokens)]

    async def main() -> None:
        async with open_session(bench.api.authorization) as session:
            await asyncio.gather(*(client(session, f"t{number}") for number in range(clients)))

    uvloop.run(main())
    return delays


def bench_streaming(bench: Bench) -> None:
    connect_model(bench)
    workflow = chat_workflow(bench)
    stream(bench, workflow, 1, 5, 0, 0.2)
    for clients, tokens, pace, delay, most in [
        (1, 400, 0.01, 0.2, 10),
        (20, 200, 0.02, 0.5, 10),
        (200, 100, 0.05, 2, None),
    ]:
        with Usage(bench.xgen.processes.values()) as used:
            delays = stream(bench, workflow, clients, tokens, pace, delay)
        name = f"{clients} streams of {1 / pace:.0f} tokens/s, model to websocket"
        bench.report(f"{name}, p50", percentile(delays, 0.5), "ms")
        bench.report(f"{name}, p95", percentile(delays, 0.95), "ms", at_most=most)
    bench.report("  processor time a token", used.cpu_seconds * 1000 / len(delays), "ms")
    bench.report(
        "200 unpaced streams, tokens received in order", len(stream(bench, workflow, 200, 200, 0, 2)), at_least=40_000
    )


def doubling(rows: int, concurrency: int = 64, ms: int = 0) -> Flow:
    flow = Flow().add("rows", "table.sql", query=f"select range as n, {ms} as ms from range({rows})")
    fields = [{"name": "double", "type": "integer"}]
    flow.add("each", "llm.per_row", instructions="Double n.", fields=fields, concurrency=concurrency)
    flow.add("checked", "table.sql", query='select count(*) as good from "each" where "double" = 2 * n')
    return flow.output(good="{{ checked.table.rows[0].good }}")


def run_rows(bench: Bench, workflow: Flow | str, rows: int) -> tuple[Usage, dict[str, Any]]:
    with Usage(bench.xgen.processes.values()) as used:
        *_, done = bench.api.events(bench.api.start(workflow))
    assert done["data"]["outputs"] == {"good": rows}, done
    return used, done["data"]


def seconds_of(run: dict[str, Any]) -> float:
    return (datetime.fromisoformat(run["ended_at"]) - datetime.fromisoformat(run["created_at"])).total_seconds()


def bench_per_row(bench: Bench) -> None:
    connect_model(bench)
    run_rows(bench, doubling(100), 100)
    rows, concurrency, ms = 20_000, 64, 200
    used, run = run_rows(bench, doubling(rows, concurrency, ms), rows)
    share = 100 * rows * ms / 1000 / concurrency / seconds_of(run)
    bench.report(f"{rows:,} rows, {concurrency} calls of {ms} ms at once: of the ideal rate", share, "%", at_least=90)
    bench.report("  processor time a row", used.cpu_seconds * 1000 / rows, "ms")
    bench.report("  peak memory", used.peak_mb, "MB")


def bench_many_rows(bench: Bench) -> None:
    connect_model(bench)
    run_rows(bench, doubling(100), 100)
    for rows in (2000, 20_000, 200_000):
        used, run = run_rows(bench, workflow := bench.api.publish(doubling(rows)), rows)
        bench.report(f"{rows:,} rows, a model that answers at once", rows / seconds_of(run), "rows/s")
        bench.report("  processor time a row", used.cpu_seconds * 1000 / rows, "ms")
        bench.report("  peak memory", used.peak_mb, "MB")
        used, run = run_rows(bench, workflow, rows)
        assert run["tokens"] == 0, run
        bench.report("  again, with every answer reused: processor time a row", used.cpu_seconds * 1000 / rows, "ms")


def report_runs(bench: Bench, name: str, run: Callable[[], Any], expected: Any, repeat: int = 40) -> None:
    assert (first := run()) == expected, str(first)[:1000]
    with Usage(bench.xgen.processes.values()) as used:
        bench.time(name, run, check=lambda answer: answer == expected, repeat=repeat, warm_up=0)
    bench.report("  processor time", used.cpu_seconds * 1000 / repeat, "ms")


def report_node(
    bench: Bench, name: str, node: str, output: str, expected: Any, repeat: int = 40, **params: Any
) -> None:
    after = f"it.{params.pop('port', 'out')}"
    flow = Flow().add("it", node, **params).add("end", "output", after=after, values={"it": f"{{{{ {output} }}}}"})
    workflow = bench.api.publish(flow)
    report_runs(bench, name, lambda: bench.api.outputs(workflow)["it"], expected, repeat)


def order(**how: Any) -> str:
    """Spaced out, since two braces together would be read as an expression."""
    return json.dumps(how, ensure_ascii=False).replace("}}", "} }")


def bench_nodes(bench: Bench) -> None:
    """A run of one node, with a model that answers at once."""
    connect_model(bench)
    report_node(bench, "no model node, as the floor", "template", "it.text", "x", text="x")
    for size in (10, 1000):
        names, text = [f"이름{n}" for n in range(size)], "가나다라 마바사. " * 20 * size
        prompt = f"{text}\n{order(say=text[: 24 * size])}"
        report_node(
            bench,
            f"prompt of {len(text):,} characters, {size} pieces back",
            "llm.prompt",
            "it.text",
            text[: 24 * size],
            prompt=prompt,
        )
        classes, said = [{"name": name} for name in names], order(say={"label": names[-1]})
        report_node(
            bench,
            f"classify into {size} classes",
            "llm.classify",
            "it.label",
            names[-1],
            text=said,
            classes=classes,
            port=names[-1],
        )
        fields, said = (
            [{"name": name, "type": "integer"} for name in names[:100]],
            order(say=dict.fromkeys(names[:100], 7)),
        )
        report_node(bench, f"extract {len(fields)} fields", "llm.extract", "it.이름9", 7, text=said, fields=fields)
        passages = [f"제{n}조의 내용은 다음과 같다. {text[:1000]}" for n in range(size // 2)]
        said = order(say=" ".join(f"“제{n}조의 내용은 다음과 같다” [{n + 1}]" for n in range(0, size // 2, 5)))
        cited = len(passages) // 5
        report_node(
            bench,
            f"answer from {len(passages)} passages, {cited} quoted",
            "llm.answer",
            "len(it.citations)",
            cited,
            question=said,
            passages=passages,
        )


def bench_agent(bench: Bench) -> None:
    connect_model(bench)
    doubler = Flow(n="number").output(twice="{{ start.n * 2 }}", filler="가" * 2000)
    tools = [{"kind": "workflow", "workflow": bench.api.publish(doubler)} for _ in range(100)]
    for count in (0, 10, 100):
        expected = f"1 turns, {count} tools. "
        report_node(
            bench,
            f"an agent with {count} tools answers",
            "agent",
            "it.text",
            expected,
            prompt=order(count=0),
            tools=tools[:count],
        )
    for calls in (1, 15, 150):
        last = f'{{"twice":{2 * calls - 2},"filler":"{"가" * 20}'[:20]
        params = {"prompt": order(calls=calls), "tools": tools[:10], "max_steps": 200}
        report_node(
            bench,
            f"an agent makes {calls} calls of 6 kB each",
            "agent",
            "it.text",
            last,
            150 // calls // 4 + 2,
            **params,
        )


def bench_memory(bench: Bench) -> None:
    connect_model(bench)
    for node in ("llm.prompt", "agent"):
        for memory in (20, 200):
            workflow = chat_workflow(bench, node, memory=memory)

            def say(workflow: str = workflow) -> str:
                sent = bench.api.call(
                    "POST", f"/workflows/{workflow}/chat", {"message": order(count=300), "conversation": "c"}
                )
                return bench.api.call("GET", f"/runs/{sent['run']}", wait=60)["outputs"]["answer"]

            for _ in range(memory):
                say()
            expected = f"{2 * memory + 1} turns, 0 tools. " + "가" * 300
            report_runs(bench, f"a message to {node} that remembers {memory} exchanges", say, expected)
