"""Trying a draft in the editor: partial runs, reuse, pins, and the latest data of each node."""

from typing import Any

from django.db import transaction
from django.http import HttpResponse
from ninja import Status

from apps.accounts.access import fetch
from apps.accounts.authentication import Request
from apps.accounts.models import User
from apps.common import exact_json
from apps.common.api import Router, json_response
from apps.common.db import db
from apps.common.errors import NotFound, Problems, UserError
from apps.workflows.api.paging import MAX_WAIT_SECONDS, Wait
from apps.workflows.api.runs import ENDED_OR_NOT, run_response
from apps.workflows.api.schemas import Pin, Preview, Previewed, Sample, StartDraftRun
from apps.workflows.api.steps import MAX_LISTED_CHARACTERS, fetch_step, step_view
from apps.workflows.engine.compiler import compile_document
from apps.workflows.engine.document import Document
from apps.workflows.engine.expressions.templates import Template
from apps.workflows.engine.parameters import render
from apps.workflows.engine.plan import Plan
from apps.workflows.engine.steps import DEFAULT_PORTS
from apps.workflows.models import Blob, BlobUse, Workflow
from apps.workflows.runtime.files import StoredFiles
from apps.workflows.runtime.plans import Target, draft_target
from apps.workflows.runtime.samples import expression_scope, latest_steps, recent_draft_runs
from apps.workflows.runtime.submission import Submission, checked_inputs
from apps.workflows.runtime.visibility import visible_runs
from apps.workflows.sdk.handles import handle_ids

router = Router(tags=["editor"])


def _blocking_problems(plan: Plan, until: str | None) -> list[UserError]:
    """Running up to a node needs only what comes before it to be sound."""
    if until is None or until not in plan.nodes:
        missing = UserError(f"There is no node “{until}”.", ko=f"“{until}” 노드가 없습니다.", field="until")
        return plan.problems or ([missing] if until else [])
    if any(problem.code.startswith(("graph.cycle", "node.")) for problem in plan.problems):
        return plan.problems
    needed = [*plan.up_to(until), plan.start]
    return [problem for problem in plan.problems if not problem.node or plan.outermost(problem.node) in needed]


def _prepare(user: User, workflow_id: str, body: StartDraftRun) -> tuple[Target, dict[str, Any]]:
    workflow = fetch(user, "edit", Workflow, pk=workflow_id)
    target = draft_target(workflow, user.pk)
    if problems := _blocking_problems(target.plan, body.until):
        raise Problems(problems)
    options = {
        "until": body.until,
        "force": body.force,
        "pins": {node: pin for node, pin in workflow.pins.items() if node not in body.force},
        "reuse": [run.pk for run in recent_draft_runs(workflow, user)] if body.reuse else None,
    }
    return target, {name: value for name, value in options.items() if value}


@router.post("/workflows/{workflow_id}/draft/runs", response=ENDED_OR_NOT)
async def run_draft(request: Request, workflow_id: str, body: StartDraftRun, wait: Wait = 0) -> HttpResponse:
    target, options = await db(_prepare, request.auth, workflow_id, body)
    inputs = await checked_inputs(target, request.auth.pk, body.inputs)
    submission = Submission(target, request.auth.pk, inputs, "editor", options)
    return run_response(await submission.submit(min(wait, MAX_WAIT_SECONDS)))


@router.get("/workflows/{workflow_id}/samples", response=dict[str, Sample])
def get_samples(request: Request, workflow_id: str) -> HttpResponse:
    """Each node's latest step. As in a list of steps, long inputs and outputs are null."""
    workflow = fetch(request.auth, "edit", Workflow, pk=workflow_id)
    lineages = compile_document(Document.model_validate(workflow.draft)).lineages()
    return json_response(
        {
            node: {
                "run": found.run_id,
                "step": step_view(found.step, request.auth, editor=True),
                "stale": found.lineage != lineages[node],
            }
            for node, found in latest_steps(workflow, request.auth, longest=MAX_LISTED_CHARACTERS).items()
            if node in lineages
        }
    )


@router.post("/workflows/{workflow_id}/preview", response=Previewed)
async def preview(request: Request, workflow_id: str, body: Preview) -> HttpResponse:
    """What a parameter would be, given each node's latest result."""
    workflow = await db(fetch, request.auth, "edit", Workflow, pk=workflow_id)
    template = Template()
    function = template.value(body.value, "value")
    try:
        if template.problems:
            raise template.problems[0]
        names = {name for _, expression in template.expressions for name, _ in expression.references}
        files = StoredFiles(request.auth.pk)
        scope = await expression_scope(workflow, request.auth, body.node, names, files)
        return json_response({"value": await render(function, scope.get, files), "error": None})
    except UserError as error:
        return json_response({"value": None, "error": error.as_dict()})


@router.put("/workflows/{workflow_id}/pins/{node}", response={204: None})
@transaction.atomic
def pin_outputs(request: Request, workflow_id: str, node: str, body: Pin) -> Status[None]:
    """Runs of the draft take these outputs instead of running the node. Published runs never do."""
    workflow = fetch(request.auth, "edit", Workflow, pk=workflow_id)
    if not visible_runs(request.auth).filter(workflow=workflow, pk=body.run).exists():
        raise NotFound("The workflow has no such run.", ko="그런 실행이 없습니다.")
    step = fetch_step(body.run, body.step)
    if step.outputs is None or step.node != node or step.path:
        raise UserError(
            "Only a finished node outside loops can be pinned.", ko="반복 밖에서 완료된 노드만 고정할 수 있습니다."
        )
    outputs = exact_json.loads(step.outputs)
    uses = BlobUse.objects.filter(run_id=body.run, blob_id__in=list(handle_ids(outputs)))
    blobs = list(uses.values_list("blob_id", flat=True))
    Blob.objects.filter(pk__in=blobs).update(kept=True)
    pin = {"outputs": outputs, "ports": step.details.get("ports", DEFAULT_PORTS), "blobs": blobs}
    Workflow.objects.filter(pk=workflow_id).update(pins={**workflow.pins, node: pin})
    return Status(204, None)


@router.delete("/workflows/{workflow_id}/pins/{node}", response={204: None})
def unpin_outputs(request: Request, workflow_id: str, node: str) -> Status[None]:
    pins = fetch(request.auth, "edit", Workflow, pk=workflow_id).pins
    Workflow.objects.filter(pk=workflow_id).update(pins={name: pin for name, pin in pins.items() if name != node})
    return Status(204, None)
