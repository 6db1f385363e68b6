"""How a lower app gives work to a higher one. Apps register in their `hooks.py`, which is found at start-up."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

logger = logging.getLogger(__name__)

Role = Literal["web", "worker", "beat"]
Service = Callable[[], Coroutine[Any, Any, None]]


@dataclass
class Health:
    """One row of the dashboard."""

    name: str
    kind: str
    # Raises if unwell. May return a detail: names and numbers, or words in English and Korean.
    probe: Callable[[], Awaitable[str | tuple[str, str] | None]] = field(repr=False)


services: list[tuple[tuple[Role, ...], Service]] = []
drainers: list[Service] = []
closers: list[Service] = []
health_sources: list[Callable[[], Awaitable[list[Health]]]] = []
cleanups: list[Callable[[], Awaitable[None]]] = []
# What a template's {"$name": argument} becomes when it is used: a function of the user's id and the argument.
template_values: dict[str, Callable[[int, Any], Awaitable[Any]]] = {}
# Each finds the owned objects of one model that use a connection by any of the given names.
connection_users: list[Callable[[list[str]], list[Any]]] = []
# Told, on a database thread, that a user resumed a run: the user's id, the old run's and the new one's.
resumptions: list[Callable[[int, str, str], None]] = []
# By a parameter's widget ("connection", or "empty connection" where it is left empty): a function of a user's id, the
# name in it and the widget's options. It may use the ORM, and raises what a run would if the user cannot use that name.
name_checks: dict[str, Callable[[int, str, Mapping[str, Any]], object]] = {}
_tasks: set[asyncio.Task[Any]] = set()


def service(*roles: Role) -> Callable[[Service], Service]:
    """Run a coroutine for the life of each process that has one of these roles. It is restarted if it raises."""

    def register(function: Service) -> Service:
        services.append((roles, function))
        return function

    return register


def on_drain(function: Service) -> Service:
    """Finish or hand over work when the process is told to stop, while its services still run."""
    drainers.append(function)
    return function


def on_close(function: Service) -> Service:
    """Release something (sessions, child processes) when the process stops."""
    closers.append(function)
    return function


def health_source(function: Callable[[], Awaitable[list[Health]]]) -> Callable[[], Awaitable[list[Health]]]:
    """List dependencies for the dashboard to probe."""
    health_sources.append(function)
    return function


def cleanup(function: Callable[[], Awaitable[None]]) -> Callable[[], Awaitable[None]]:
    """Remove an app's expired data. Retention calls it after it has removed old runs."""
    cleanups.append(function)
    return function


def spawn(coroutine: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
    """Start a task that nobody awaits, keeping it alive and logging its failure."""
    task = asyncio.get_running_loop().create_task(coroutine)
    _tasks.add(task)
    task.add_done_callback(_forget)
    return task


def _forget(task: asyncio.Task[Any]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and task.exception():
        logger.error("A background task failed", exc_info=task.exception())
