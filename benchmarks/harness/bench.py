"""What a benchmark is given: installations, a scratch folder, a stopwatch and a report."""

import os
import platform
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import psutil

from devtools.client import Client
from devtools.installation import Installation
from devtools.processes import Process, free_port, listening
from devtools.services import Services, shared_services

T = TypeVar("T")


def describe_machine() -> str:
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"{os.cpu_count()} cores ({platform.machine()}), {memory:.0f} GB, Python {platform.python_version()}, "
        f"load average {os.getloadavg()[0]:.1f}"
    )


def shown(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def verdict(value: float, at_most: float | None = None, at_least: float | None = None) -> str:
    if at_most is not None:
        return f"{'met' if value <= at_most else 'MISSED'}: at most {at_most:g}"
    if at_least is not None:
        return f"{'met' if value >= at_least else 'MISSED'}: at least {at_least:g}"
    return ""


class Bench(ExitStack):
    """Everything it starts ends with the benchmark."""

    def __init__(self, profile: str = "embedded") -> None:
        super().__init__()
        self.profile = profile
        self.missed: list[str] = []
        self.directory = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="xgen-bench-")))

    @cached_property
    def services(self) -> Services:
        return self.enter_context(shared_services())

    def install(self, *roles: str, start: bool = True, profile: str = "", **options: Any) -> Installation:
        services = self.services if (profile or self.profile) == "cluster" else None
        installation = Installation(Path(tempfile.mkdtemp(dir=self.directory)), services, **options)
        self.enter_context(installation)
        return installation.start(*roles) if start else installation

    @cached_property
    def xgen(self) -> Installation:
        return self.install()

    @property
    def api(self) -> Client:
        return self.xgen.client()

    @cached_property
    def sleeper(self) -> str:
        """The address of a server whose /sleep?ms=200&tag=x answers {"tag": "x"} after that time."""
        port = free_port()
        command = [sys.executable, Path(__file__).with_name("sleeper.py"), port]
        process = Process("sleeper", command, self.directory, ready=lambda: listening(port))
        self.callback(process.kill)
        process.start()
        return f"http://127.0.0.1:{port}"

    def time(
        self,
        name: str,
        action: Callable[[], T],
        *,
        check: Callable[[T], object],
        repeat: int = 5,
        warm_up: int = 1,
        at_most_ms: float | None = None,
    ) -> float:
        """Report and return the median milliseconds of `action`. `check` must be true of every answer."""
        times = []
        for _ in range(warm_up + repeat):
            began = time.perf_counter()
            answer = action()
            times.append((time.perf_counter() - began) * 1000)
            assert check(answer), f"{name} gave a wrong answer: {str(answer)[:1000]}"
        median = statistics.median(times[warm_up:])
        self.report(name, median, "ms", at_most=at_most_ms)
        return median

    def report(
        self, name: str, value: float, unit: str = "", *, at_most: float | None = None, at_least: float | None = None
    ) -> None:
        outcome = verdict(value, at_most, at_least)
        print(f"  {name:<60} {shown(value):>9} {unit:<8} {outcome}".rstrip(), flush=True)
        if outcome.startswith("MISSED"):
            self.missed.append(name)
