"""What a product must do to be measured."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx

from benchmarks.harness import Bench, Target
from devtools.processes import Process, free_port, listening
from devtools.programs import tools_dir

PEERS_HOME = Path(os.environ.get("PEERS_HOME") or tools_dir() / "peers").resolve()
PASSWORD = "Local-bench-1"


class Contender(ABC):
    """Each workflow takes a token. Its method publishes it and returns the URL that runs it and waits."""

    body: str
    processes: list[Process]

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.headers: dict[str, str] = {}

    def start(self) -> None:
        for process in self.processes:
            process.start()

    def kill(self) -> None:
        for process in self.processes:
            process.kill()

    def target(self, url: str, check: Callable[[Any, str], object]) -> Target:
        return Target(url, self.body, check, self.headers)

    @abstractmethod
    def sign_in(self) -> None: ...

    @abstractmethod
    def chain(self, length: int) -> str:
        """Template nodes in a row, each appending ".x". Read by `value`."""

    @abstractmethod
    def calls(self, ms: int, suffixes: list[str]) -> str:
        """One branch per suffix, each asking the sleeper for the token with that suffix. Read by `tags`."""

    @abstractmethod
    def table(self, csv: Path) -> str:
        """Keeps qty > 5 and sums qty by region. Read by `sums`."""

    @abstractmethod
    def value(self, answer: Any) -> str: ...

    @abstractmethod
    def tags(self, answer: Any) -> list[str]: ...

    @abstractmethod
    def sums(self, answer: Any) -> dict[str, int]: ...


class Peer(Contender):
    """Another product, on fresh state, with an empty environment and its usage reports off."""

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = bench.enter_context(httpx.Client(base_url=self.url, timeout=120, trust_env=False))
        self.env = {"PATH": os.defpath, "LANG": "C.UTF-8", "DO_NOT_TRACK": "true", "HOME": str(bench.directory)}
        bench.callback(self.kill)

    def call(self, path: str, body: object = None, **options: Any) -> Any:
        response = self.http.request("POST" if body or options else "GET", path, json=body, **options)
        assert response.is_success, f"{path}: {response.status_code} {response.text[:500]}"
        return response.json()

    def answers(self, port: int, path: str) -> bool:
        if not listening(port):
            return False
        response = self.http.get(f"http://127.0.0.1:{port}{path}")
        return response.is_success and "json" in response.headers.get("Content-Type", "")
