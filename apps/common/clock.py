from datetime import UTC, datetime
from functools import lru_cache
from typing import overload


@overload
def iso(timestamp: float) -> str: ...
@overload
def iso(timestamp: None) -> None: ...
def iso(timestamp: float | None) -> str | None:
    """Seconds since 1970 as ISO text in UTC."""
    if timestamp is None:
        return None
    seconds, microseconds = divmod(round(timestamp * 1_000_000), 1_000_000)
    return f"{_to_the_second(seconds)}.{microseconds:06}+00:00"


@lru_cache(maxsize=64)  # every event has times, and nearly all are of this second
def _to_the_second(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat().removesuffix("+00:00")
