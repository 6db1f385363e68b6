"""Streaming, model per row and the agent, against the scripted model."""

import asyncio
import json
import sys
import time
from datetime import datetime
from pathlib import Path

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


def chat_workflow(bench: Bench, node: str = "llm.prompt") -> str:
    flow = Flow(message="text").add("reply", node, prompt="{{ start.message }}").output(answer="{{ reply.text }}")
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


def bench_per_row(bench: Bench) -> None:
    connect_model(bench)
    for rows, concurrency, ms in [(100, 8, 0), (20_000, 64, 200), (5000, 64, 0)]:
        flow = Flow().add("rows", "table.sql", query=f"select range as n, {ms} as ms from range({rows})")
        fields = [{"name": "double", "type": "integer"}]
        flow.add("each", "llm.per_row", instructions="Double n.", fields=fields, concurrency=concurrency)
        flow.add("checked", "table.sql", query='select count(*) as good from "each" where "double" = 2 * n')
        with Usage(bench.xgen.processes.values()) as used:
            run = bench.api.start(flow.output(good="{{ checked.table.rows[0].good }}"))
            *_, done = bench.api.events(run)
        run = done["data"]
        assert run["outputs"] == {"good": rows}, run
        seconds = (datetime.fromisoformat(run["ended_at"]) - datetime.fromisoformat(run["created_at"])).total_seconds()
        if ms:
            share = 100 * rows * ms / 1000 / concurrency / seconds
            bench.report(
                f"{rows:,} rows, {concurrency} calls of {ms} ms at once: of the ideal rate", share, "%", at_least=90
            )
            bench.report("  processor time a row", used.cpu_seconds * 1000 / rows, "ms")
            bench.report("  peak memory", used.peak_mb, "MB")
        elif rows > 100:  # the first only warms up
            bench.report(f"{rows:,} rows, a model that answers at once", rows / seconds, "rows/s")


def bench_answer(bench: Bench) -> None:
    connect_model(bench)
    order = json.dumps({"tag": "x", "tokens": 1, "pace": 0, "delay": 0})
    for node in ("llm.prompt", "agent"):
        workflow = chat_workflow(bench, node)
        bench.time(
            f"a run with one {node} node, a model that answers at once",
            lambda workflow=workflow: bench.api.outputs(workflow, message=order),  # type: ignore[misc]
            check=lambda outputs: outputs["answer"].startswith("x 0 "),
            repeat=50,
        )
