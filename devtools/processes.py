"""Child processes that are found again, and ended, only by their id."""

import contextlib
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from random import SystemRandom
from typing import Any, TypeVar

import psutil

T = TypeVar("T")

_given_ports: set[int] = set()


def free_port() -> int:
    """Below the ephemeral range, so that no outgoing connection takes the port while its server restarts."""
    while True:
        port = SystemRandom().randrange(10_000, 32_000)
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            if port not in _given_ports:
                _given_ports.add(port)
                return port


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition: Callable[[], T | None], what: str = "the condition", *, timeout: float = 60) -> T:
    """Poll until `condition` returns something true, and return that."""
    deadline, pause = time.monotonic() + timeout, 0.01
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.1)
    return result


def _running(process: psutil.Process) -> bool:
    try:
        # It shows as a zombie while its other threads still hold its ports and locks.
        return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)
    except psutil.NoSuchProcess:
        return False


def _signal_all(processes: list[psutil.Process], number: int) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.send_signal(number)


class Process:
    """A command that can be started again and again. Its output goes to `<directory>/<name>.log`."""

    def __init__(
        self,
        name: str,
        command: Sequence[object],
        directory: Path,
        *,
        env: Mapping[str, str] | None = None,
        ready: Callable[[], object] = lambda: True,
        stop_signal: int = signal.SIGTERM,
        **popen: Any,
    ) -> None:
        self.name = name
        self.command = [str(part) for part in command]
        self.ready = ready
        self.stop_signal = stop_signal
        self.popen = {"cwd": directory, "env": env, **popen}
        self.log_path = directory / f"{name}.log"
        self._pid_path = directory / f"{name}.pid"
        self._child: subprocess.Popen[bytes] | None = None

    def _find(self) -> psutil.Process | None:
        try:
            pid, created = self._pid_path.read_text().split()
            process = psutil.Process(int(pid))
            # The start time tells our process from a later one with the same id.
            return process if abs(process.create_time() - float(created)) < 2 and _running(process) else None
        except (FileNotFoundError, psutil.NoSuchProcess):
            return None

    @property
    def pid(self) -> int | None:
        return process.pid if (process := self._find()) else None

    @property
    def alive(self) -> bool:
        return self._find() is not None

    @property
    def log(self) -> str:
        return self.log_path.read_text(errors="replace") if self.log_path.exists() else ""

    def tree(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.NoSuchProcess):
            if process := self._find():
                return [process, *process.children(recursive=True)]
        return []

    def start(self, *, wait: bool = True) -> "Process":
        if not self.alive:
            with self.log_path.open("ab") as log:
                self._child = subprocess.Popen(
                    self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **self.popen
                )
            self._pid_path.write_text(f"{self._child.pid} {psutil.Process(self._child.pid).create_time()}")
        if wait:
            self.wait_ready()
        return self

    def wait_ready(self, timeout: float = 180) -> None:
        with contextlib.suppress(TimeoutError):
            wait_until(lambda: not self.alive or self.ready(), timeout=timeout)
            if self.alive:
                return
        raise RuntimeError(f"{self.name} did not become ready:\n{self.log[-4000:]}")

    def signal(self, number: int) -> None:
        if process := self._find():
            process.send_signal(number)

    def pause(self) -> None:
        """SIGSTOP, with its children."""
        _signal_all(self.tree(), signal.SIGSTOP)

    def resume(self) -> None:
        _signal_all(self.tree(), signal.SIGCONT)

    def wait(self, timeout: float = 60) -> int | None:
        """Wait for it to end, and return its exit status."""
        wait_until(lambda: not self.alive, f"{self.name} to end", timeout=timeout)
        return self._child.wait() if self._child else None

    def kill(self) -> None:
        """kill -9, with its children."""
        self._kill(self.tree())

    def stop(self, timeout: float = 40) -> int | None:
        """Ask it to end, kill what is left after `timeout`, and return its exit status."""
        tree = self.tree()
        self.signal(self.stop_signal)
        self.resume()
        with contextlib.suppress(TimeoutError):
            self.wait(timeout)
        self._kill(tree)
        return self.wait()

    def restart(self) -> "Process":
        self.stop()
        return self.start()

    def _kill(self, tree: list[psutil.Process]) -> None:
        _signal_all(tree, signal.SIGKILL)
        wait_until(lambda: not any(map(_running, tree)), f"{self.name} to die")
        self.wait()
