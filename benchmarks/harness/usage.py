"""What a group of processes costs."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Self

import psutil

from devtools.processes import Process


def members(processes: Iterable[Process]) -> list[psutil.Process]:
    return [member for process in processes for member in process.tree()]


def total(among: list[psutil.Process], read: Callable[[psutil.Process], float]) -> float:
    result = 0.0
    for member in among:
        with suppress(psutil.Error):
            result += read(member)
    return result


def _rss_mb(among: list[psutil.Process]) -> float:
    return total(among, lambda member: member.memory_info().rss) / 2**20


def rss_mb(processes: Iterable[Process]) -> float:
    """The resident memory of these processes and all their children."""
    return _rss_mb(members(processes))


class Usage:
    """Measures a `with` block: `seconds`, `cpu_seconds`, `peak_mb`, and `others`, the cores that other work used."""

    seconds = cpu_seconds = peak_mb = others = 0.0

    def __init__(self, processes: Iterable[Process]) -> None:
        self._processes = list(processes)
        self._done = threading.Event()
        self._sampler = threading.Thread(target=self._sample, daemon=True)

    def _sample(self) -> None:
        while True:
            among = members(self._processes)  # listing children costs far more than reading their memory
            for _ in range(20):
                self.peak_mb = max(self.peak_mb, _rss_mb(among))
                if self._done.wait(0.05):
                    return

    def _clocks(self) -> tuple[float, ...]:
        measured = total(members(self._processes), lambda member: sum(member.cpu_times()[:4]))
        machine = psutil.cpu_times()
        return time.perf_counter(), measured, machine.user + machine.nice + machine.system - time.process_time()

    def __enter__(self) -> Self:
        self._before = self._clocks()
        self._sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._sampler.join()
        self.seconds, self.cpu_seconds, busy = (b - a for a, b in zip(self._before, self._clocks(), strict=True))
        self.others = max(0, busy - self.cpu_seconds) / self.seconds
