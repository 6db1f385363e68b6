import asyncio
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from apps.common import exact_json
from apps.common.db import db
from apps.common.hooks import cleanup, connection_users, name_checks, on_drain, service
from apps.workflows.models import Run, Version, Worker, Workflow
from apps.workflows.runtime import actors, approvals, following, sweeper
from apps.workflows.runtime.events import transport
from apps.workflows.runtime.files import remove_stale_copies
from apps.workflows.runtime.plans import published_target
from apps.workflows.runtime.removal import delete_workflow
from apps.workflows.runtime.worker import WORKER_ID, worker

service("worker")(actors.start_consuming)
service("worker")(worker.keep_leases)
on_drain(actors.stop_consuming)
service("web", "worker")(sweeper.sweep_for_ever)
service("web")(following.mind_silent_watches)
name_checks["workflow"] = lambda user_id, workflow_id, _: published_target(user_id, workflow_id)
name_checks["users"] = lambda _, name, __: approvals.users_named([name])


@service("web")
async def read_events() -> None:
    await transport().read()


@service("worker")
async def report_alive() -> None:
    def report() -> None:
        Worker.objects.update_or_create(pk=WORKER_ID, defaults={"seen_at": time.time(), "runs": len(worker.held)})

    await db(Worker.objects.filter(seen_at__lt=time.time() - 3600).delete)
    try:
        while True:
            await db(report)
            await asyncio.sleep(settings.LEASE_SECONDS / 2)
    except asyncio.CancelledError:
        await db(Worker.objects.filter(pk=WORKER_ID).delete)
        raise


@connection_users.append
def workflows_that_name(connections: list[str]) -> list[Workflow]:
    def names_one(document: dict[str, Any]) -> bool:
        places = [node.get("params", {}) for node in document["nodes"]]
        places.append(document.get("settings", {}).get("on_failure") or {})
        return any(place.get("connection") in connections for place in places)

    mentioned = Q()
    for written in map(exact_json.dumps, connections):
        mentioned |= Q(draft_text__contains=written) | Q(published_text__contains=written)
    texts = {"draft_text": Cast("draft", TextField()), "published_text": Cast("published__document", TextField())}
    likely = (
        Workflow.objects.alias(**texts).filter(mentioned, temporary=False).select_related("published").defer("pins")
    )
    return [one for one in likely if names_one(one.draft) or (one.published and names_one(one.published.document))]


@cleanup
async def remove_leftovers() -> None:
    """What a killed `xgen run` left, and the copies of drafts that no run needs any more."""

    def remove() -> None:
        yesterday = timezone.now() - timedelta(days=1)
        runs = Run.objects.filter(workflow=OuterRef("pk"), status="waiting")
        for workflow in Workflow.objects.filter(~Exists(runs), temporary=True, created_at__lt=yesterday):
            delete_workflow(workflow)
        runs = Run.objects.filter(workflow=OuterRef("workflow"), version=OuterRef("pk"))
        current = Workflow.objects.filter(pk=OuterRef("workflow"), revision=OuterRef("revision"))
        Version.objects.filter(~Exists(runs), ~Exists(current), number=None, created_at__lt=yesterday).delete()

    await db(remove)
    await asyncio.to_thread(remove_stale_copies)
