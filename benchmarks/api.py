"""Every route of the API and every MCP tool, in a new installation and in a crowded one."""

import os
import statistics
import time
from collections.abc import Callable

from benchmarks.harness import Bench
from tests.accounts.crowd import crowd
from tests.accounts.routes import ROUTES, Route, ask
from tests.accounts.world import World, worlds_of

CROWD = int(os.environ.get("CROWD", "100"))
REPEATS = 5
USE_THEIR_OBJECT_UP = ("DELETE ", "PUT /collections", "PUT /workflows", "PUT /shares", "/unpublish", "/decide")


def median_ms(route: Route, world: World, new_world: Callable[[], World]) -> float | None:
    """None if the route's sample request is refused: a refusal's time says nothing."""
    client, times = world.admin if route.rule == "admin" else world.owner, []
    for _ in range(1 + REPEATS):
        target = new_world() if any(mark in f"{route.method} {route.path}" for mark in USE_THEIR_OBJECT_UP) else world
        filled = route._replace(path=target.fill(route.path), body=target.fill(route.body))
        began = time.perf_counter()
        status, text = ask(target, client, filled)
        times.append((time.perf_counter() - began) * 1000)
        assert status < 500, (route, text)
        if status >= 400:
            return None
    return statistics.median(times[1:])


def bench_routes(bench: Bench) -> None:
    """The slowest come last. Each line gives the time in a new installation, then in a crowded one."""
    new_world = bench.enter_context(worlds_of(bench.xgen))
    world = new_world()
    alone = {route: took for route in ROUTES if (took := median_ms(route, world, new_world))}
    crowd(bench.xgen, new_world, world := new_world(), CROWD)
    crowded = {route: took for route in alone if (took := median_ms(route, world, new_world))}
    print("  Not timed:", "; ".join(f"{route.method} {route.path}" for route in ROUTES if route not in crowded))
    for route in sorted(crowded, key=crowded.__getitem__):
        bench.report(f"{route.method} {route.path}"[:52].ljust(53) + f"{alone[route]:7.1f}", crowded[route], "ms")
    bench.report(f"the median of {len(crowded)} routes, new", statistics.median(map(alone.__getitem__, crowded)), "ms")
    bench.report(f"the median, with {CROWD:,} of everything", statistics.median(crowded.values()), "ms")
