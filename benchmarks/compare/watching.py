"""How soon a finished node reaches its websocket, with 1,000 sockets open and 50 runs a second."""

import asyncio
import time
from datetime import datetime

import aiohttp
import uvloop

from apps.common import exact_json
from benchmarks.compare.workloads import Figures
from benchmarks.compare.xgen import Xgen
from benchmarks.harness import percentile
from benchmarks.harness.load import open_session

RATE = 50
PAUSE = 21  # each run first waits this long, so that over 1,000 are being watched at any moment
MEASURED = 500
NODES = [f"t{number}" for number in range(10)]


def sockets(xgen: Xgen) -> Figures:
    url = xgen.chain(len(NODES), wait=0, after_seconds=PAUSE)
    delays: list[float] = []
    open_at_end: list[int] = []
    open_now = lost = 0

    async def watch(session: aiohttp.ClientSession, number: int, start: float) -> None:
        nonlocal open_now, lost
        await asyncio.sleep(start + number / RATE - time.monotonic())
        async with session.post(url, data=xgen.body.replace("{token}", f"t{number}")) as response:
            response.raise_for_status()
            run = await response.json()
        finished, outputs = {}, None
        async with session.ws_connect(f"{xgen.api.url}/ws/runs/{run['id']}") as socket:
            open_now += 1
            async for message in socket:
                now, event = time.time(), exact_json.loads(message.data)
                data = event["data"]
                if event["event"] == "stage" and data["node"] in NODES and data["status"] == "succeeded":
                    assert data["node"] not in finished, f"a repeated event: {event}"
                    finished[data["node"]] = now - datetime.fromisoformat(data["ended_at"]).timestamp()
                elif event["event"] == "done":
                    outputs = data["outputs"]
                    break
            open_now -= 1
        lost += len(NODES) - len(finished) + (outputs != {"v": f"t{number}" + ".x" * len(NODES)})
        if number < MEASURED:  # the later runs are there to keep the sockets and the rate up
            delays.extend(seconds * 1000 for seconds in finished.values())
            open_at_end.append(open_now)

    async def main() -> None:
        async with open_session(xgen.headers) as session, asyncio.timeout(240):
            start = time.monotonic()
            await asyncio.gather(*(watch(session, number, start) for number in range(MEASURED + RATE * PAUSE)))

    uvloop.run(main())
    return {
        "sockets, fewest open": min(open_at_end),
        "sockets, node to client, p95 ms": percentile(delays, 0.95),
        "sockets, events lost": lost,
    }
