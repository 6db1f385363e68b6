from collections.abc import Callable
from dataclasses import dataclass, field

from apps.connections.egress import Endpoint


@dataclass(frozen=True)
class Dependency:
    """Something with a breaker, such as `Dependency("qdrant", "Qdrant", "search")` or `connection.dependency`."""

    key: str
    name: str  # for people
    kind: str = "service"
    per_minute: int | None = None
    pace_key: str = ""  # whose rate limit and 429s apply, if not its own
    redact: Callable[[str], str] = field(default=str, repr=False, compare=False)  # cleans errors before storing them

    @classmethod
    def host(cls, endpoint: Endpoint) -> "Dependency":
        return cls(f"host:{endpoint.authority}", endpoint.authority, "host")
