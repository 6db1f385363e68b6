"""The installation's figures for Prometheus. They are read from shared state, so any web process gives the same."""

import asyncio
import logging
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare

from apps.accounts.access import require_admin
from apps.accounts.authentication import bearer_token, identify
from apps.common.db import db
from apps.common.errors import XgenError
from apps.connections.breakers.control import list_breakers
from apps.connections.breakers.rules import Breaker, State
from apps.ops import health, queues
from apps.ops.activity import all_time
from apps.schedules.status import live_beats, overdue_schedules
from apps.workflows.models import Run

logger = logging.getLogger(__name__)

# A name, its help, and its value or its values by label.
Metric = tuple[str, str, float | list[tuple[dict[str, str], float]]]


async def metrics(request: HttpRequest) -> HttpResponse:
    token = bearer_token(request.headers.get("Authorization", "")) or ""
    try:
        if not (settings.METRICS_TOKEN and constant_time_compare(token, settings.METRICS_TOKEN)):
            require_admin(await identify(token, {}))
        stored, report, breakers = await asyncio.gather(db(lambda: list(_stored())), health.report(), _breakers())
    except XgenError as error:
        return HttpResponse(error.message, status=error.http_status, content_type="text/plain; charset=utf-8")
    text = await asyncio.to_thread(_exposition, [*stored, *_dependencies(report, breakers)])
    return HttpResponse(text, content_type="text/plain; version=0.0.4; charset=utf-8")


async def _breakers() -> list[Breaker]:
    try:
        return await health.within_limit(list_breakers())
    except Exception as error:  # the other figures matter most just when Redis is down
        logger.warning("Breakers are left out of the metrics: %s", error)
        return []


def _stored() -> Iterator[Metric]:
    total, lanes = all_time(), queues.lanes()
    yield "runs_total", "Runs that have ended.", [({"status": str(name)}, getattr(total, name)) for name in Run.FINAL]
    yield "run_seconds_total", "Time from start to end of those runs.", total.seconds
    yield "tokens_total", "Model tokens that they used.", total.tokens
    yield "cost_total", "What those tokens cost.", float(total.cost)
    states = ("queued", "running", "waiting")
    unfinished = [({"lane": lane.name, "status": name}, getattr(lane, name)) for lane in lanes for name in states]
    yield "unfinished_runs", "Runs that have not ended.", unfinished
    waits = [({"lane": lane.name}, lane.oldest_wait) for lane in lanes]
    yield "queue_oldest_wait_seconds", "How long the first queued run has waited.", waits
    yield "dead_letters", "Dead letters that were neither replayed nor discarded.", queues.dead_letters().count()
    yield "workers", "Workers that are running.", len(queues.live_workers())
    yield "beats", "Beats that are running.", len(live_beats())
    yield "overdue_schedules", "Schedules that are over a minute late.", overdue_schedules().count()


def _dependencies(report: health.Report, breakers: list[Breaker]) -> Iterator[Metric]:
    checks = [({"name": check.name, "kind": check.kind}, check) for check in report.checks]
    yield "dependency_up", "1 if its last probe passed.", [(labels, check.ok) for labels, check in checks]
    latencies = [(labels, check.latency_ms / 1000) for labels, check in checks]
    yield "dependency_latency_seconds", "How long its last probe took.", latencies
    states = [
        ({"key": breaker.key, "name": breaker.name, "state": state}, float(breaker.state == state))
        for breaker in breakers
        for state in get_args(State)
    ]
    yield "breaker_state", "1 for the state that a circuit breaker is in.", states


def _exposition(figures: list[Metric]) -> bytes:
    from prometheus_client import generate_latest, metrics_core
    from prometheus_client.registry import Collector

    class Figures(Collector):
        def collect(self) -> Iterable[Any]:
            for name, description, values in figures:
                kind = "counter" if name.endswith("_total") else "gauge"
                family = metrics_core.Metric(f"xgen_{name.removesuffix('_total')}", description, kind)
                for labels, value in values if isinstance(values, list) else [({}, values)]:
                    family.add_sample(f"xgen_{name}", labels, value)
                yield family

    return generate_latest(Figures())
