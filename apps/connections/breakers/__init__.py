"""Circuit breakers and rate limits, shared by all workers. The dashboard's side is in `control`."""

from apps.connections.breakers.dependency import Dependency
from apps.connections.breakers.protection import protected, unprotected

__all__ = ["Dependency", "protected", "unprotected"]
