import asyncio
import shlex
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from benchmarks.harness import Bench, Flow, Usage
from devtools.client import Json
from devtools.mcp_peers import everything_command

CALLS = 200


def _register(bench: Bench) -> None:
    tools = ["echo", "trigger-long-running-operation"]
    server = {"name": "everything", "kind": "stdio", "target": everything_command(), "allowed_tools": tools}
    bench.api.call("POST", "/mcp/servers", server)


async def _bare_call_ms() -> float:
    from mcp import Client, StdioServerParameters

    command, *arguments = shlex.split(everything_command())
    async with Client(StdioServerParameters(command=command, args=arguments)) as client:
        for _ in range(2):  # the first round warms up
            began = time.perf_counter()
            for number in range(CALLS):
                result = await client.call_tool("echo", {"message": str(number)})
                assert result.content[0].text == f"Echo: {number}"
        return (time.perf_counter() - began) * 1000 / CALLS


def _milliseconds(run: Json) -> float:
    return (datetime.fromisoformat(run["ended_at"]) - datetime.fromisoformat(run["started_at"])).total_seconds() * 1000


def bench_warm_node(bench: Bench) -> None:
    """A chain of MCP nodes, each with its checkpoints, against the same calls by the SDK alone."""
    _register(bench)
    bare = asyncio.run(_bare_call_ms())
    bench.report("bare SDK call", bare, "ms")
    for safe in (False, True):
        flow = Flow()
        for number in range(CALLS):
            call = {"server": "everything", "tool": "echo", "arguments": {"message": str(number)}}
            flow.add(f"n{number}", "mcp.tool", **call, safe_to_repeat=safe)
        workflow = bench.api.publish(flow.output(**{f"n{n}": f"{{{{ n{n}.text }}}}" for n in range(CALLS)}))
        runs = [bench.api.run(workflow) for _ in range(6)][1:]
        assert all(run["outputs"] == {f"n{n}": f"Echo: {n}" for n in range(CALLS)} for run in runs)
        extra = statistics.median(map(_milliseconds, runs)) / CALLS - bare
        bench.report(f"warm node, over the bare call{' (safe to repeat)' if safe else ''}", extra, "ms", at_most=3)


async def _bare_processor_ms(message: str) -> float:
    from mcp import Client, StdioServerParameters

    command, *arguments = shlex.split(everything_command())
    async with Client(StdioServerParameters(command=command, args=arguments)) as client:
        await client.call_tool("echo", {"message": ""})
        began = time.process_time()
        assert (await client.call_tool("echo", {"message": message})).content[0].text == f"Echo: {message}"
        return (time.process_time() - began) * 1000


def bench_long_messages(bench: Bench) -> None:
    """Processor time of a whole run, with the server's process, against that of the SDK's client alone."""
    _register(bench)
    call = {"server": "everything", "tool": "echo", "arguments": {"message": "{{ start.text }}"}}
    workflow = bench.api.publish(Flow(text="text").add("call", "mcp.tool", **call).output(n="{{ len(call.text) }}"))
    bench.api.outputs(workflow, text="warm")
    for size in (1000, 100_000, 1_000_000):
        message = "가 b" * (size // 3)
        with Usage(bench.xgen.processes.values()) as used:
            assert all(bench.api.outputs(workflow, text=message) == {"n": len(message) + 6} for _ in range(5))
        bare = asyncio.run(_bare_processor_ms(message))
        bench.report(f"echo {size:,} characters (the SDK alone: {bare:.1f} ms)", used.cpu_seconds * 200, "ms")


def bench_concurrent_calls(bench: Bench) -> None:
    _register(bench)
    call = {"server": "everything", "tool": "trigger-long-running-operation", "arguments": {"duration": 1, "steps": 1}}
    workflow = bench.api.publish(Flow().add("call", "mcp.tool", **call).output(text="{{ call.text }}"))
    with ThreadPoolExecutor(50) as clients:
        bench.time(
            "50 runs at once, each with a one-second call to one server",
            lambda: list(clients.map(bench.api.outputs, [workflow] * 50)),
            check=lambda answers: all("completed. Duration: 1 seconds" in answer["text"] for answer in answers),
            repeat=3,
            at_most_ms=1500,
        )


def _ask(bench: Bench, method: str, **params: object) -> Json:
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return bench.api.post(f"{bench.api.url}/mcp", json=request, headers={"Accept": "application/json"}).json()["result"]


def bench_endpoint(bench: Bench) -> None:
    workflows = [bench.api.publish(Flow(n="number").output(n=f"{{{{ start.n + {n} }}}}")) for n in range(200)]
    bench.time(
        "/mcp: list the tools of 200 workflows",
        lambda: _ask(bench, "tools/list")["tools"],
        check=lambda tools: {f"workflow_{id}" for id in workflows} <= {tool["name"] for tool in tools},
    )
    bench.time(
        "/mcp: run a workflow",
        lambda: _ask(bench, "tools/call", name=f"workflow_{workflows[7]}", arguments={"n": 1}),
        check=lambda result: result["structuredContent"]["outputs"] == {"n": 8},
        repeat=30,
    )


def bench_table_data(bench: Bench) -> None:
    def call(tool: str, **arguments: object) -> Json:
        return _ask(bench, "tools/call", name=tool, arguments=arguments)["structuredContent"]

    columns = "i as id, md5(i::text) as code, '지점 ' || i % 97 as branch, (i / 100)::decimal(18, 2) as amount"
    made = call("table_query", name="big", query=f"select {columns} from range(1000000) t(i) order by i")
    for start in (100, 999_900):
        cursor = f"{made['next'].partition('-')[0]}-{start}"
        bench.time(
            f"TableData over /mcp: 100 rows from row {start:,} of a million",
            lambda cursor=cursor: call("table_page", name="big", cursor=cursor, max_rows=100),
            check=lambda page, start=start: [row["id"] for row in page["rows"]] == list(range(start, start + 100)),
            repeat=15,
            at_most_ms=100,
        )
