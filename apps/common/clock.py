from datetime import UTC, datetime
from typing import overload


@overload
def iso(timestamp: float) -> str: ...
@overload
def iso(timestamp: None) -> None: ...
def iso(timestamp: float | None) -> str | None:
    """Seconds since 1970 as ISO text in UTC."""
    return None if timestamp is None else datetime.fromtimestamp(timestamp, UTC).isoformat(timespec="microseconds")
