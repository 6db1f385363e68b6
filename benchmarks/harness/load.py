"""A bounded, closed-loop load driver. Each request has its own token, so a cached or crossed answer fails."""

import asyncio
import math
import resource
import secrets
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import uvloop

from apps.common import exact_json


@dataclass
class Target:
    """Where to POST. `{token}` in the body is replaced; `check(answer, token)` judges the parsed answer."""

    url: str
    body: str
    check: Callable[[Any, str], object]
    headers: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if urlsplit(self.url).hostname != "127.0.0.1":
            raise ValueError("Load goes only to 127.0.0.1.")


@dataclass
class Load:
    latencies_ms: list[float] = field(default_factory=list)  # of the right answers
    errors: Counter[str] = field(default_factory=Counter)
    seconds: float = 0

    @property
    def per_second(self) -> float:
        return len(self.latencies_ms) / self.seconds

    @property
    def p50(self) -> float:
        return percentile(self.latencies_ms, 0.5)

    def checked(self) -> "Load":
        assert not self.errors, f"{len(self.latencies_ms)} right answers, and {self.errors.most_common(3)}"
        return self


def percentile(values: Sequence[float], fraction: float) -> float:
    return sorted(values)[math.ceil(len(values) * fraction) - 1] if values else math.nan


def open_session(headers: dict[str, str]) -> aiohttp.ClientSession:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(65_536, most % 2**63), most))
    headers = {"Content-Type": "application/json", **headers}
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), headers=headers)


def drive(target: Target, *, clients: int = 1, runs: int = 100, seconds: float = 10, deadline: float = 60) -> Load:
    """Start requests until `runs` or `seconds` is reached, and give up on any still open at `deadline`."""
    load, tickets = Load(), iter(range(runs))

    async def client(session: aiohttp.ClientSession, start: float) -> None:
        for _ in tickets:
            token, began = f"t{secrets.token_hex(6)}", time.perf_counter()
            timeout = aiohttp.ClientTimeout(total=max(0.01, start + deadline - began))
            try:
                async with session.post(
                    target.url, data=target.body.replace("{token}", token), timeout=timeout
                ) as sent:
                    text = await sent.text()
                elapsed = time.perf_counter() - began
                if not sent.ok:
                    load.errors[f"HTTP {sent.status}: {text[:200]}"] += 1
                elif not target.check(exact_json.loads(text), token):
                    load.errors[f"wrong answer: {text[:200]}"] += 1
                else:
                    load.latencies_ms.append(elapsed * 1000)
            except (aiohttp.ClientError, TimeoutError, ValueError, LookupError, TypeError) as error:
                load.errors[f"{type(error).__name__}: {error}"] += 1
            if time.perf_counter() - start > seconds:
                return

    async def main() -> None:
        async with open_session(target.headers) as session:
            start = time.perf_counter()
            await asyncio.gather(*(client(session, start) for _ in range(clients)))
            load.seconds = time.perf_counter() - start

    uvloop.run(main())
    return load
