"""The data that an author last saw at each node, for pickers and previews."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple

from django.db.models import Min

from apps.accounts.models import User
from apps.common import exact_json
from apps.common.db import db
from apps.common.errors import UserError
from apps.workflows.engine.expressions.templates import Template
from apps.workflows.engine.parameters import render
from apps.workflows.engine.records import StepRecord
from apps.workflows.models import Run, Workflow
from apps.workflows.runtime.plans import target_of
from apps.workflows.runtime.views import records_of, steps_of
from apps.workflows.sdk import Files
from apps.workflows.sdk.handles import is_table

RECENT_RUNS = 10


class Latest(NamedTuple):
    run_id: str
    step: StepRecord
    lineage: str | None


def recent_draft_runs(workflow: Workflow, user: User) -> list[Run]:
    runs = workflow.runs.filter(caller=user, trigger="editor")
    return list(runs.order_by("-id").only("id", "version", "workflow")[:RECENT_RUNS])


def latest_steps(workflow: Workflow, user: User, only: Collection[str] | None = None) -> dict[str, Latest]:
    """For each node, its last top-level step or, within a loop, its first result."""
    wanted = {node["id"] for node in workflow.draft["nodes"] if only is None or node["id"] in only}
    found: dict[str, Latest] = {}
    for run in recent_draft_runs(workflow, user):
        if not (missing := wanted - found.keys()):
            break
        plan = target_of(run.version_id).plan
        steps = steps_of(run.pk).filter(node__in=missing, status__in=("succeeded", "failed", "skipped"))
        looped = [node.id for node in plan.nodes.values() if node.written.parent and node.id in missing]
        firsts = (
            steps.filter(node__in=looped, status="succeeded").order_by().values("node").annotate(first=Min("number"))
        )
        lineages = plan.lineages()
        for step in records_of(steps.filter(path="") | steps.filter(number__in=[row["first"] for row in firsts])):
            found[step.node] = Latest(run.pk, step, lineages.get(step.node))
    return found


async def expression_scope(
    workflow: Workflow, user: User, node_id: str, names: Collection[str], files: Files
) -> dict[str, Any]:
    """What expressions at a node would see. The loops around it stand at their first item."""
    nodes = {node["id"]: node for node in workflow.draft["nodes"]}
    loops: list[dict[str, Any]] = []
    while node_id in nodes and nodes[node_id] not in loops:
        loops.insert(0, nodes[node_id])
        node_id = nodes[node_id].get("parent", "")
    loops = [node for node in loops if node["type"] in _FIRST_ROUND]
    steps = await db(latest_steps, workflow, user, None if loops else names)
    scope = {node: exact_json.loads(found.step.outputs) for node, found in steps.items() if found.step.outputs}
    scope |= {node: pin["outputs"] for node, pin in workflow.pins.items()}
    for loop in loops:
        field, variables = _FIRST_ROUND[loop["type"]]
        with suppress(UserError):
            value = await render(Template().value(loop.get("params", {}).get(field), field), scope.get, files)
            scope[loop["id"]] = variables(value)
    return scope


def _first_item(items: Any) -> dict[str, Any]:
    count = items["row_count"] if is_table(items) else len(items) if isinstance(items, list) else 0
    return {"item": (items["rows"] if is_table(items) else items)[0] if count else None, "index": 0, "count": count}


_FIRST_ROUND = {
    "for_each": ("items", _first_item),
    "repeat": ("initial", lambda initial: {"index": 0, "previous": initial}),
}
