"""The data that an author last saw at each node, for pickers and previews."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple

from django.db.models import Min, Q

from apps.accounts.models import User
from apps.common import exact_json
from apps.common.db import db
from apps.common.errors import UserError
from apps.workflows.engine.parameters import Parameters, render
from apps.workflows.engine.records import StepRecord
from apps.workflows.models import Run, Workflow
from apps.workflows.runtime.plans import target_of
from apps.workflows.runtime.views import records_of, steps_of
from apps.workflows.sdk import Files
from apps.workflows.sdk.spec import NodeSpec, registry

RECENT_RUNS = 10


class Latest(NamedTuple):
    run_id: str
    step: StepRecord
    lineage: str | None


def recent_draft_runs(workflow: Workflow, user: User) -> list[Run]:
    runs = workflow.runs.filter(caller=user, trigger="editor")
    return list(runs.order_by("-id").only("id", "version", "workflow")[:RECENT_RUNS])


def latest_steps(
    workflow: Workflow, user: User, only: Collection[str] | None = None, longest: int | None = None
) -> dict[str, Latest]:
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
        chosen = steps.filter(Q(path="") | Q(number__in=[row["first"] for row in firsts]))
        for step in records_of(chosen, longest=longest):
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
    containers = [(node, spec) for node in loops if (spec := _spec_of(node)) and spec.first_round]
    steps = await db(latest_steps, workflow, user, None if containers else names)
    scope = {node: exact_json.loads(found.step.outputs) for node, found in steps.items() if found.step.outputs}
    scope |= {node: pin["outputs"] for node, pin in workflow.pins.items()}
    for node, spec in containers:
        assert spec.first_round
        with suppress(UserError):
            values = await render(Parameters(spec.params, node.get("params", {})).render, scope.get, files)
            scope[node["id"]] = spec.first_round(values)
    return scope


def _spec_of(node: dict[str, Any]) -> NodeSpec | None:
    return registry.get(node["type"], {}).get(node.get("version", 1))
