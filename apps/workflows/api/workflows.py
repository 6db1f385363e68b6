from collections.abc import Sequence
from typing import Annotated, Any

from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from ninja import Query, Status

from apps.accounts.access import fetch, permitted, require_editor
from apps.accounts.audit import audit
from apps.accounts.authentication import Request
from apps.accounts.models import User
from apps.common import exact_json
from apps.common.api import Page, Router
from apps.common.errors import Conflict, Problems
from apps.workflows.api.catalogue import validation_of
from apps.workflows.api.paging import Limit
from apps.workflows.api.schemas import Problem, Saved, SaveDraft, Validation, WorkflowOut, WorkflowSummary
from apps.workflows.engine.compiler import compile_document
from apps.workflows.engine.document import Document
from apps.workflows.engine.plan import Plan
from apps.workflows.engine.typed_keys import without_keys
from apps.workflows.models import Run, Workflow
from apps.workflows.runtime import dependencies, removal
from apps.workflows.runtime.files import clean_name

router = Router(tags=["workflows"])


def summaries(user: User, workflows: Sequence[Workflow]) -> list[dict[str, Any]]:
    ids = [workflow.pk for workflow in workflows]
    editable = set(permitted(user, "edit", Workflow).filter(pk__in=ids).values_list("pk", flat=True))
    owned = set(permitted(user, "manage", Workflow).filter(pk__in=ids).values_list("pk", flat=True))

    def summary(workflow: Workflow) -> dict[str, Any]:
        published, can_edit = workflow.published, workflow.pk in editable
        shown = workflow.draft if can_edit or not published else published.document
        return {
            "id": workflow.pk,
            "name": shown["name"],
            "description": shown.get("description", ""),
            "owner": workflow.owner.username,
            "can_edit": can_edit,
            "can_manage": workflow.pk in owned,
            "published_version": published and published.number,
            "has_unpublished_changes": not published or published.document != workflow.draft,
            "chat": shown.get("settings", {}).get("chat", False),
            "updated_at": workflow.updated_at.isoformat(),
            "last_run_status": getattr(workflow, "last_run_status", None) if can_edit else None,
        }

    return [summary(workflow) for workflow in workflows]


def _validation(user: User, workflow: Workflow, plan: Plan) -> Validation:
    validation = validation_of(plan)
    validation.problems += [Problem(**each.as_dict()) for each in dependencies.missing(plan, user.pk, workflow.pk)]
    return validation


def workflow_out(user: User, workflow: Workflow, plan: Plan | None = None) -> WorkflowOut:
    plan = plan or compile_document(Document.model_validate(workflow.draft))
    pins = {node: pin["outputs"] for node, pin in workflow.pins.items() if node in plan.nodes}
    details = {
        "revision": workflow.revision,
        "document": plan.document,
        "validation": _validation(user, workflow, plan),
        "pins": pins,
    }
    return WorkflowOut.model_validate(summaries(user, [workflow])[0] | details)


def create(user: User, document: Document, *, draft: bool) -> WorkflowOut:
    require_editor(user)
    plan = compile_document(document)
    if plan.problems and not draft:
        raise Problems(plan.problems)
    return workflow_out(user, Workflow.objects.create(owner=user, name=document.name, draft=document.as_file()), plan)


@router.post("/workflows", response={201: WorkflowOut})
def create_workflow(request: Request, document: Document, draft: bool = False) -> Status[WorkflowOut]:
    """A workflow with problems is refused with all of them, unless `draft` is set."""
    return Status(201, create(request.auth, document, draft=draft))


@router.get("/workflows", response=Page[WorkflowSummary])
def list_workflows(
    request: Request,
    q: str = "",
    cursor: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Limit = 100,
) -> dict[str, Any]:
    """The most recently edited first."""
    last_run = Run.objects.filter(workflow=OuterRef("pk")).order_by("-id").values("status")[:1]
    workflows = permitted(request.auth, "use", Workflow).filter(temporary=False, name__icontains=q)
    workflows = workflows.select_related("owner", "published").defer("pins").order_by("-updated_at")
    found = list(workflows.annotate(last_run_status=Subquery(last_run))[cursor : cursor + limit + 1])
    return {
        "items": summaries(request.auth, found[:limit]),
        "next": str(cursor + limit) if len(found) > limit else None,
    }


@router.get("/workflows/{workflow_id}", response=WorkflowOut)
def get_workflow(request: Request, workflow_id: str) -> WorkflowOut:
    return workflow_out(request.auth, fetch(request.auth, "edit", Workflow, pk=workflow_id))


@router.put("/workflows/{workflow_id}", response=Saved)
def save_draft(request: Request, workflow_id: str, body: SaveDraft) -> Saved:
    """The draft is saved even with problems. Saving what is already there changes nothing, so a retry is safe."""
    workflow, written = fetch(request.auth, "edit", Workflow, pk=workflow_id), body.document.as_file()
    validation = _validation(request.auth, workflow, compile_document(body.document))
    if exact_json.dumps(written) == exact_json.dumps(workflow.draft):
        return Saved(revision=workflow.revision, validation=validation)
    changes = {
        "draft": written,
        "name": body.document.name,
        "revision": body.revision + 1,
        "updated_at": timezone.now(),
    }
    if body.revision != workflow.revision or not (
        Workflow.objects.filter(pk=workflow_id, revision=body.revision).update(**changes)
    ):
        raise Conflict(
            "The workflow was changed elsewhere since you opened it.",
            ko="워크플로를 연 뒤에 다른 곳에서 변경되었습니다.",
            code="workflow.stale",
        )
    return Saved(revision=body.revision + 1, validation=validation)


@router.delete("/workflows/{workflow_id}", response={204: None})
def delete_workflow(request: Request, workflow_id: str) -> Status[None]:
    """With its versions and all its runs."""
    workflow = fetch(request.auth, "manage", Workflow, pk=workflow_id)
    removal.delete_workflow(workflow)
    audit(request.auth, "workflow.delete", workflow_id, name=workflow.name)
    return Status(204, None)


@router.get("/workflows/{workflow_id}/export", response=Document)
def export_workflow(request: Request, workflow_id: str) -> HttpResponse:
    """The draft as a workflow file. It names connections, and holds neither their secrets nor keys typed into nodes."""
    workflow = fetch(request.auth, "edit", Workflow, pk=workflow_id)
    headers = {"Content-Disposition": content_disposition_header(True, clean_name(f"{workflow.name}.json"))}
    return HttpResponse(
        exact_json.pretty(without_keys(workflow.draft)) + "\n", content_type="application/json", headers=headers
    )
