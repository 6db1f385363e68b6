"""Cancelling, resuming and discarding runs."""

import time
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from apps.accounts.access import fetch
from apps.accounts.audit import audit
from apps.accounts.models import User
from apps.common import hooks, signals
from apps.common.db import db
from apps.common.errors import Conflict, Problems
from apps.workflows.engine.inputs import check_inputs
from apps.workflows.engine.records import UNFINISHED
from apps.workflows.models import Run, Workflow
from apps.workflows.runtime import statements
from apps.workflows.runtime.events import Event, transport
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.runtime.following import wait_for_run
from apps.workflows.runtime.journal import step_row
from apps.workflows.runtime.plans import Target, draft_target, published_target, target_of
from apps.workflows.runtime.submission import Submission
from apps.workflows.runtime.views import load_run, records_of, run_row, run_view, steps_of
from apps.workflows.runtime.visibility import fetch_run

CANCEL_WAIT_SECONDS = 5
REUSED_RUNS = 5
OCCASION = {"interaction_id", "zone", "due_at"}  # options that hold whichever graph is resumed


@transaction.atomic
def end_unheld(runs: QuerySet[Run], run_id: str, **ending: Any) -> Mapping[str, Any] | None:
    """End a run that no worker holds, if it is still among `runs`. Pass the result to `announce_end`."""
    if not runs.filter(pk=run_id).update(**ending, ended_at=time.time(), due_at=None, event_seq=F("event_seq") + 1):
        return None
    steps = records_of(steps_of(run_id).filter(status__in=UNFINISHED))
    for step in steps:
        step.abandon()
    statements.execute(statements.UPSERT_STEPS, [step_row(run_id, step) for step in steps])
    if steps:  # a gap, so that clients fetch a snapshot with these steps
        Run.objects.filter(pk=run_id).update(event_seq=F("event_seq") + 1)
    return run_row(run_id)


def announce_end(row: Mapping[str, Any] | None) -> None:
    if row:
        transport().publish(row["id"], [Event(row["event_seq"], "done", run_view(row))], resting=True)


async def cancel_run(user: User, run_id: str) -> dict[str, Any]:
    """Return the run once it has stopped, or as it is if its worker is slow to answer."""

    def request() -> Mapping[str, Any] | None:
        fetch_run(user, run_id)
        Run.objects.filter(pk=run_id).exclude(status__in=Run.FINAL).update(cancel_requested=True)
        return end_unheld(Run.objects.filter(status__in=("queued", "waiting")), run_id, status="cancelled")

    announce_end(await db(request))
    signals.send("run", run_id)
    return await wait_for_run(run_id, CANCEL_WAIT_SECONDS)


async def resume_run(user: User, run_id: str, *, use: str = "same", wait: float = 0, **budgets: Any) -> dict[str, Any]:
    """Start a linked run that reuses every step that finished and has not changed."""
    budgets = {name: value for name, value in budgets.items() if value is not None}
    source, target = await db(_resumable, user, run_id, use, bool(budgets))
    if target.plan.problems:
        raise Problems(target.plan.problems)
    kept = {name: value for name, value in source.options.items() if name not in ("force", "until", "pins")}
    options = (kept if use == "same" else {name: kept[name] for name in kept.keys() & OCCASION}) | {
        "resumed_from": run_id,
        "reuse": [*source.options.get("reuse", [])[-REUSED_RUNS:], run_id],
        "tokens_before": source.options.get("tokens_before", 0) + source.tokens,
        "cost_before": source.options.get("cost_before", 0) + source.cost,
        **({"pins": source.options["pins"]} if target.is_draft and "pins" in source.options else {}),
        **budgets,
    }
    inputs = {item.name: source.inputs.get(item.name) for item in target.inputs}
    inputs = await check_inputs(target.inputs, inputs, StoredFiles(user.pk), StoredFiles(target.principal_id(user.pk)))
    trigger = "editor" if target.is_draft else source.trigger.replace("editor", "api")
    # Resuming twice must not repeat an effect twice: the same request gives the same run.
    key = f"resume {run_id} {target.version_id} {sorted(budgets.items())}"
    run = await Submission(target, user.pk, inputs, trigger, options, key).submit(0, "interactive")
    for hook in hooks.resumptions:
        await db(hook, user.pk, run_id, run["id"])
    if source.dead_letter:
        await db(discard_run, user, run_id, "run.replay")
    return await wait_for_run(run["id"], wait) if wait else run


def _resumable(user: User, run_id: str, use: str, changes_budget: bool) -> tuple[Run, Target]:
    source = fetch_run(user, run_id)
    source.refresh_from_db(fields=["inputs"])
    if source.status not in Run.FINAL:
        raise Conflict("The run has not ended.", ko="실행이 아직 끝나지 않았습니다.", code="run.not_ended")
    workflow = fetch(user, "use", Workflow, pk=source.workflow_id)
    if changes_budget or use == "draft" or (use == "same" and source.version_id != workflow.published_id):
        fetch(user, "edit", Workflow, pk=workflow.pk)
    if use == "published":
        return source, published_target(user.pk, workflow.pk)
    return source, draft_target(workflow, user.pk) if use == "draft" else target_of(source.version_id)


def discard_run(user: User, run_id: str, action: str = "run.discard") -> dict[str, Any]:
    """Take it off the list of dead letters. It stays in the history as failed."""
    fetch_run(user, run_id)
    if Run.objects.filter(pk=run_id, dead_letter=True).update(dead_letter=False):
        audit(user, action, run_id)
    return load_run(run_id)
